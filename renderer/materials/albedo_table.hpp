#pragma once

#include "renderer/gl/texture.hpp"

namespace oriel {

/// The `albedo_table` of shaders/materials/albedos.glsl.
gl::Texture make_albedo_table();

}  // namespace oriel
