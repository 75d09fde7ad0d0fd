#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>

namespace oriel {

using Progress = std::function<void(std::string_view stage, double fraction)>;

/// Calls `job` with each index below `count`, on several threads, and tells `progress` on this
/// one. After a failure no more jobs start, and the exception of the lowest index is rethrown.
void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job,
              std::string_view stage = {}, const Progress& progress = {});

/// Calls `work(first, end)` for each share of the indices below `count`, as `run_jobs` would. One
/// share costs no more than the call.
template <class Work>
void run_shares(std::size_t count, std::size_t share, Work work) {
  if (count <= share) return work(std::size_t{0}, count);
  run_jobs((count + share - 1) / share,
           [&](std::size_t job) { work(job * share, std::min(count, (job + 1) * share)); });
}

}  // namespace oriel
