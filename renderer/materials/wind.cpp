#include "renderer/materials/wind.hpp"

#include <numbers>

#include "schemas/settings.hpp"

namespace oriel {

glsl::Wind wind_at(const WindSettings& settings, double time) {
  // Reduced in double precision, so that the motion stays smooth in a run of any length.
  const auto phase = [time](double hertz) {
    return static_cast<float>(2 * std::numbers::pi * glm::fract(hertz * time));
  };
  const glm::dvec2 level(settings.direction);
  const double share = glm::length(level) / glm::length(glm::dvec3(settings.direction));
  const auto speed = static_cast<float>(settings.speed * share);
  return {.direction = share > 0 ? glm::normalize(level) : glm::dvec2(1, 0),
          .speed = speed,
          .gusts = settings.gusts,
          .phases = {phase(0.29), phase(0.047), phase(0.61), phase(0.43)},
          .flutter = {settings.flutter * settings.speed / (settings.speed + 3), phase(2.3)}};
}

}  // namespace oriel
