#pragma once

#include <array>
#include <glm/gtc/type_precision.hpp>

namespace oriel {

inline constexpr int kAlbedoSide = 32;
using Albedos = std::array<glm::u16vec4, std::size_t{kAlbedoSide} * kAlbedoSide>;

/// The table of shaders/materials/albedos.glsl: the share of uniform light that the specular lobe
/// reflects, split between f0 and f90 (Karis 2013), and that which sheen does. Made on first use.
const Albedos& albedo_texels();

}  // namespace oriel
