#include "renderer/materials/wind.hpp"

#include <numbers>

#include "schemas/settings.hpp"

namespace oriel {

glsl::Wind wind_at(const Settings& settings, double time) {
  const WindSettings& wind = settings.wind;
  // Reduced in double precision, so that the motion stays smooth in a run of any length.
  const auto phase = [time](double hertz) {
    return static_cast<float>(2 * std::numbers::pi * glm::fract(hertz * time));
  };
  const glm::dvec2 level(wind.direction);
  const double share = glm::length(level) / glm::length(glm::dvec3(wind.direction));
  const auto speed = static_cast<float>(wind.speed * share);
  return {.direction = share > 0 ? glm::normalize(level) : glm::dvec2(1, 0),
          .speed = speed,
          .gusts = wind.gusts,
          .phases = {phase(0.29), phase(0.047), phase(0.61), phase(0.43)},
          .flutter = {wind.flutter * wind.speed / (wind.speed + 3), phase(2.3)},
          .load = wind.damping *
                  glm::vec2(settings.wetness.enabled ? settings.wetness.amount : 0,
                            settings.snow_cover.enabled ? settings.snow_cover.amount : 0)};
}

}  // namespace oriel
