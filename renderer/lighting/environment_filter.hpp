#pragma once

#include <glm/vec3.hpp>
#include <stop_token>
#include <vector>

#include "protocol/resources.hpp"

namespace oriel {

/// Equirectangular, and twice as wide as it is high.
struct Panorama {
  int width = 0;
  std::vector<glm::vec3> texels;
};

/// An environment as surfaces of every roughness reflect it, seen head on (Karis 2013).
struct FilteredEnvironment {
  /// Each is half as wide as the one before. The last is blurred by a GGX lobe with an alpha of 1,
  /// the one before it with 1/2, and so on down to 1/64. Those before that are the image itself.
  std::vector<Panorama> levels;
  /// The mean over a cosine lobe.
  Panorama irradiance;
  /// Multiplies the texels, which are kept within the range of a half float.
  float scale = 1;
};

/// Sums over every texel instead of sampling, so that a sun leaves no speckles.
FilteredEnvironment filter_environment(const TextureData& image, const std::stop_token& stop);

}  // namespace oriel
