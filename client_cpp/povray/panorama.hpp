#pragma once

#include <glm/vec3.hpp>
#include <vector>

#include "protocol/resources.hpp"

namespace oriel::povray {

/// An environment image without its small, bright sources, which radiosity's rays would miss.
struct Panorama {
  struct Source {
    glm::dvec3 toward;
    glm::dvec3 irradiance;
    /// In degrees.
    double diameter;
  };

  explicit Panorama(const TextureData& whole);

  TexturePtr image;
  glm::dvec3 mean_radiance{0};
  std::vector<Source> sources;
};

}  // namespace oriel::povray
