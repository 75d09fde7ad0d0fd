// Workloads of the sizes that a GPU is for.
#pragma once

#include <array>
#include <functional>
#include <string_view>

#include "client_cpp/oriel.hpp"
#include "tools/bench/measure.hpp"

namespace oriel::bench {

inline constexpr auto kLargeWorkloads = std::to_array<std::string_view>(
    {"bodies_1m", "points_10m", "cloth_100k", "materials_500", "forest_63k", "glass_cup",
     "lights_256", "lights_1k", "memory", "effects", "robot", "storm"});

/// Makes the edits of one of `kPoseFrames` steps, and gives its camera.
using Advance = std::function<Camera(std::size_t frame)>;

/// Adds one of those that come before "memory", with `fraction` of its content and pixels.
Advance add_large_workload(const Client& scene, std::string_view name, double fraction);

/// What the bodies of bodies_1m cost the daemon, for one version that it has drawn: in resident
/// memory, and on its device. The bytes of a device that is the CPU are in both.
Result measure_memory(const Options& options);

}  // namespace oriel::bench
