#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <thread>

namespace oriel {

/// The tightest limits of a process's cgroup (version 2), and of all those above it.
struct CgroupLimits {
  std::uint64_t cores = UINT64_MAX;
  std::uint64_t memory_bytes = UINT64_MAX;
};
/// `root` is the folder that has proc/ and sys/.
CgroupLimits cgroup_limits(const std::string& root = "");

/// The cores that this process may keep busy.
unsigned usable_cores();

/// The machine's, or less in a container or a Slurm job whose cgroup has a limit.
std::uint64_t usable_memory_bytes();
std::uint64_t resident_memory_bytes();

/// How long a thread polls for the next stage of a capture before it sleeps, since waking a thread
/// costs a tenth of a fast GPU's frame. It is zero where the cores are needed for other work.
/// ORIEL_SPIN_MICROSECONDS overrides it; a bad value throws `Error`.
std::chrono::steady_clock::duration spin_time(bool renders_on_cpu);

/// Polls for at most `limit`.
template <class Condition>
void spin_until(std::chrono::steady_clock::duration limit, Condition met) {
  const std::chrono::steady_clock::time_point end = std::chrono::steady_clock::now() + limit;
  while (!met() && std::chrono::steady_clock::now() < end) std::this_thread::yield();
}

}  // namespace oriel
