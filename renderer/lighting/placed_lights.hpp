#pragma once

#include "protocol/placed_lights.hpp"

namespace oriel {

struct Settings;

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
  bool fog_volumes = false;
  bool sun_shadows = false;
  /// Of other directional lights, and of those with a position.
  bool distant_shadows = false;
  bool lamp_shadows = false;
  bool soft_suns = false;
  bool soft_lamps = false;
};

}  // namespace oriel
