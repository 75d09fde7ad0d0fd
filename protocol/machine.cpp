#include "protocol/machine.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <string>
#include <string_view>

#include "protocol/error.hpp"
#include "protocol/parsing.hpp"

namespace oriel {

unsigned usable_cores() {
  cpu_set_t allowed;
  const unsigned cores = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0
                             ? CPU_COUNT(&allowed)
                             : std::thread::hardware_concurrency();
  // A container sees all of its host's cores, but may have the time of only a few. With no such
  // limit, the file starts with "max".
  unsigned quota = 0;
  unsigned period = 0;
  std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period;
  return period == 0 ? cores : std::min(cores, std::max(quota / period, 1U));
}

std::uint64_t usable_memory_bytes() {
  static const std::uint64_t usable = [] {
    std::uint64_t bytes = ::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE);
    std::ifstream groups("/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
      if (!line.starts_with("0::/")) continue;
      // Every level up to the root counts. One with no limit says "max".
      for (std::string group = line.substr(3) + "/"; !group.empty();) {
        group.resize(group.rfind('/'));
        std::ifstream file("/sys/fs/cgroup" + group + "/memory.max");
        if (std::uint64_t limit = 0; file >> limit) bytes = std::min(bytes, limit);
      }
    }
    return bytes;
  }();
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
