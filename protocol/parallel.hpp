#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

namespace oriel {

using Progress = std::function<void(std::string_view stage, double fraction)>;

/// Calls `job` with each index below `count`, on several threads, and tells `progress` on this
/// one. After a failure no more jobs start, and the exception of the lowest index is rethrown.
void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job,
              std::string_view stage = {}, const Progress& progress = {});

}  // namespace oriel
