#pragma once

#include "tools/bench/measure.hpp"

namespace oriel::bench {

/// The device's time at 1920x1080 for a windy wood with a body that moves through it; and what a
/// storm, each of its parts, and 10,000 decals add to that.
Result measure_storm(const Options& options);

}  // namespace oriel::bench
