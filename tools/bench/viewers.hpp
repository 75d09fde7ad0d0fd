#pragma once

#include <optional>
#include <string_view>

#include "tools/bench/measure.hpp"

namespace oriel::bench {

/// Runs one of the workloads with live viewers, which docs/streams.md describes. None if the name
/// is not one of theirs.
std::optional<Result> measure_viewers(std::string_view workload, const Options& options);

}  // namespace oriel::bench
