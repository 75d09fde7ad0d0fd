#pragma once

#include "protocol/field_table.hpp"
#include "renderer/lighting/environment_store.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// All of the shading block that follows from the settings. `image` is their environment's, or
/// null.
glsl::Shading shading_block(const Settings& settings, const DeviceEnvironment* image);

}  // namespace oriel
