#pragma once

#include "renderer/gl/texture.hpp"

namespace oriel {

/// The `albedo_table` of shaders/materials/ggx.glsl: the share of uniform light that the specular
/// lobe reflects, split between f0 and f90 (Karis 2013), and that which sheen does.
gl::Texture make_albedo_table();

}  // namespace oriel
