#include "protocol/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "protocol/error.hpp"
#include "protocol/parsing.hpp"

namespace oriel {

CgroupLimits cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (!line.starts_with("0::/")) continue;
    for (std::string group = line.substr(3) + "/"; !group.empty();) {
      group.resize(group.rfind('/'));
      const std::filesystem::path folder = (root + "/sys/fs/cgroup").append(group);
      // A file starts with "max" where there is no limit.
      if (std::uint64_t bytes = 0; std::ifstream(folder / "memory.max") >> bytes) {
        limits.memory_bytes = std::min(limits.memory_bytes, bytes);
      }
      std::uint64_t quota = 0;
      std::uint64_t period = 0;
      std::ifstream(folder / "cpu.max") >> quota >> period;
      if (period != 0) limits.cores = std::clamp<std::uint64_t>(quota / period, 1, limits.cores);
    }
  }
  return limits;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  const unsigned cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : std::thread::hardware_concurrency();
  // A container sees all of its host's cores, but may have the time of only a few.
  return static_cast<unsigned>(std::min<std::uint64_t>(cores, cgroup_limits().cores));
}

std::uint64_t usable_memory_bytes() {
  static const std::uint64_t usable = std::min<std::uint64_t>(
      ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE), cgroup_limits().memory_bytes);
  return usable;
}

std::uint64_t resident_memory_bytes() {
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * ::sysconf(_SC_PAGESIZE);
}

std::chrono::steady_clock::duration spin_time(bool renders_on_cpu) {
  constexpr const char* kVariable = "ORIEL_SPIN_MICROSECONDS";
  const char* value = std::getenv(kVariable);
  unsigned microseconds = renders_on_cpu || usable_cores() < 12 ? 0 : 1000;
  if (const std::string_view text = value != nullptr ? value : ""; !text.empty()) {
    microseconds = parse_number<unsigned>(text).value_or(~0U);
    if (microseconds > 100'000) {
      throw Error(ErrorCode::out_of_range, kVariable, "must be a whole number from 0 to 100000");
    }
  }
  return std::chrono::microseconds(microseconds);
}

}  // namespace oriel
