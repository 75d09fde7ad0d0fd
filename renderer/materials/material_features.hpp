#pragma once

#include "renderer/geometry/features.hpp"

namespace oriel {

struct Material;

/// What shaders need for a material `as_drawn`.
Features features_of(const Material& material);

/// What it adds to `glsl::Instance::flags`, on a mesh.
std::uint32_t instance_flags_of(const Material& material, bool has_alpha);

}  // namespace oriel
