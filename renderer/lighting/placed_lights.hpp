#pragma once

#include <vector>

#include "protocol/transforms.hpp"
#include "schemas/light.hpp"

namespace oriel {

struct Settings;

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

/// Whether its shadows have penumbrae.
bool has_extent(const Light& light);

/// What a picture's lights need of its shaders.
struct LightFeatures {
  LightFeatures() = default;
  LightFeatures(const SceneVersion& version, const Settings& settings);

  bool has_shadows() const { return sun_shadows || distant_shadows || lamp_shadows; }
  unsigned bits() const;

  bool lights = false;
  bool areas = false;
  bool projectors = false;
  bool probes = false;
  bool sun_shadows = false;
  /// Of other directional lights, and of those with a position.
  bool distant_shadows = false;
  bool lamp_shadows = false;
  bool soft_suns = false;
  bool soft_lamps = false;
};

}  // namespace oriel
