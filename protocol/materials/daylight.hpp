#pragma once

#include "protocol/materials/air_records.hpp"
#include "schemas/settings.hpp"

namespace oriel {

/// The sky at one simulation time.
struct Daylight {
  /// Throws for a date that does not exist.
  Daylight(const Settings& settings, double time);

  /// Replaces the sun and the environment of the settings that it was made from.
  void take_over(Settings& settings) const;

  glsl::Sky sky{};
  /// How bright the land and the sky look, once the eye has adapted. A clear day's is 1.
  float apparent_brightness = 1;
  /// The sun or the moon, as it reaches the scene under the mean of the clouds.
  SunSettings main_light;
};

}  // namespace oriel
