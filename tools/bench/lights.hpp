#pragma once

#include "tools/bench/large.hpp"

namespace oriel::bench {

/// Coloured point and spot lights that circle among boxes at night, each with a range that takes in
/// a few of its neighbours. The picture has `fraction` of the pixels of 1280x720.
Advance add_lights_workload(const Client& scene, std::size_t count, double fraction);

}  // namespace oriel::bench
