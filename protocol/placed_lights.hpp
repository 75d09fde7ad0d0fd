#pragma once

#include <vector>

#include "protocol/transforms.hpp"
#include "schemas/light.hpp"

namespace oriel {

/// A light as one instance carries it. Its position, direction, up and size are the world's; a
/// probe's box stays in the carrier's frame.
struct PlacedLight {
  Light values;
  glm::dmat3 carrier_axes{1};
  glm::dvec3 carrier_position{0};

  bool operator==(const PlacedLight&) const = default;
};

/// The lights and probes that are on, by world and then by name, so that sums do not depend on
/// history. One with a parent is listed for each of its instances.
std::vector<PlacedLight> place_lights(const SceneVersion& version);

}  // namespace oriel
