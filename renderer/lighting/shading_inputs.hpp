#pragma once

#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// The lights that are on, in the order of their names, so that sums do not depend on history.
std::vector<glsl::LightRecord> light_records(const SceneVersion& version, float exposure);

/// All of the shading block that follows from the settings.
glsl::Shading shading_block(const Settings& settings);

}  // namespace oriel
