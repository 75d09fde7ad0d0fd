#pragma once

#include <vector>

#include "protocol/materials/air_records.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// In one world, counting those that are in every world.
inline constexpr std::size_t kMostFogVolumes = 256;

bool has_fog_volumes(const SceneVersion& version);

/// Those that the job's cameras can see, by world. Throws if a world has too many.
std::vector<glsl::FogVolume> fog_volumes(const RenderJob& job);

/// The fog, air and water at a simulation time.
glsl::Air air_block(const Settings& settings, double time,
                    const std::vector<glsl::FogVolume>& volumes);

/// Whether the sky, fog or water of a version can look different at another time.
bool atmosphere_moves(const RenderJob& job);

}  // namespace oriel
