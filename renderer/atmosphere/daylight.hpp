#pragma once

#include "renderer/atmosphere/records.hpp"
#include "schemas/settings.hpp"

namespace oriel {

/// The sky at one simulation time.
struct Daylight {
  /// Throws for a date that does not exist.
  Daylight(const Settings& settings, double time);

  glsl::Sky sky{};
  /// The sun or the moon, as it reaches the scene under the mean of the clouds.
  SunSettings main_light;
};

}  // namespace oriel
