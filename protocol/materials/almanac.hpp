#pragma once

#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

namespace oriel {

struct SkySettings;

/// Unit vectors in the world, without refraction.
struct Heavens {
  glm::dvec3 to_sun;
  glm::dvec3 to_moon;
  /// The axes in which the stars stand still: the equinox first, and the north pole last.
  glm::dmat3 star_axes{1};
};

/// At the settings' place, `time` seconds of simulation after their date and hour. The sun is good
/// to 0.02 degrees and the moon to about 0.3. Throws for a day that its month lacks.
Heavens heavens_at(const SkySettings& settings, double time);

}  // namespace oriel
