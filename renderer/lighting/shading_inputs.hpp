#pragma once

#include <vector>

#include "protocol/field_table.hpp"
#include "protocol/scene_version.hpp"
#include "renderer/lighting/environment_store.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// The lights that are on, by world and then by name, so that sums do not depend on history. One
/// with a parent is listed for each of its instances.
std::vector<glsl::LightRecord> light_records(const SceneVersion& version, float exposure);

/// All of the shading block that follows from the settings. `image` is their environment's, or
/// null.
glsl::Shading shading_block(const Settings& settings, const DeviceEnvironment* image);

}  // namespace oriel
