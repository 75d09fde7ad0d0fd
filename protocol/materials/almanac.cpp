// The short series of the Astronomical Almanac, in degrees and in days from noon of 1 January 2000.
#include "protocol/materials/almanac.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <glm/gtc/quaternion.hpp>

#include "protocol/weather.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace {

/// In the Earth's radii.
constexpr double kMoonDistance = 60.3;

double sine_of(double degrees) { return std::sin(glm::radians(degrees)); }

glm::dmat3 turn_about(const glm::dvec3& axis, double degrees) {
  return glm::mat3_cast(glm::angleAxis(glm::radians(degrees), axis));
}

glm::dvec3 on_sphere(double longitude, double latitude) {
  return {sine_of(90 - latitude) * glm::dvec2(sine_of(90 - longitude), sine_of(longitude)),
          sine_of(latitude)};
}

double days_since_2000(const SkySettings& settings, double time) {
  const std::chrono::days days =
      sky_date(settings.year, settings.month, settings.day) - sky_date(2000, 1, 1);
  // Whole seconds, in which the sun moves 0.004 degrees: the frames between share the sky's tables.
  const double seconds = std::floor(std::clamp(time * settings.time_scale, -1e12, 1e12));
  const double hours = double{settings.hour} - settings.utc_offset - 12 + seconds / 3600;
  return static_cast<double>(days.count()) + hours / 24;
}

double sun_anomaly(double days) { return 357.528 + 0.9856003 * days; }

glm::dvec3 sun_on_ecliptic(double days) {
  const double anomaly = sun_anomaly(days);
  return on_sphere(
      280.460 + 0.9856474 * days + 1.915 * sine_of(anomaly) + 0.020 * sine_of(2 * anomaly), 0);
}

glm::dvec3 moon_on_ecliptic(double days) {
  const double anomaly = 134.963 + 13.064993 * days;
  const double from_node = 93.272 + 13.229350 * days;
  const double from_sun = 297.850 + 12.190749 * days;
  return on_sphere(218.316 + 13.176396 * days + 6.289 * sine_of(anomaly) +
                       1.274 * sine_of(2 * from_sun - anomaly) + 0.658 * sine_of(2 * from_sun) +
                       0.214 * sine_of(2 * anomaly) - 0.186 * sine_of(sun_anomaly(days)) -
                       0.114 * sine_of(2 * from_node),
                   5.128 * sine_of(from_node) + 0.281 * sine_of(anomaly + from_node) +
                       0.278 * sine_of(anomaly - from_node) +
                       0.173 * sine_of(2 * from_sun - from_node));
}

}  // namespace

Heavens heavens_at(const SkySettings& settings, double time) {
  const double days = days_since_2000(settings, time);
  const double sidereal = 280.46061837 + 360.98564736629 * days + settings.longitude;
  const glm::dvec3 up = on_sphere(sidereal, settings.latitude);
  const glm::dvec3 east = on_sphere(sidereal + 90, 0);
  const glm::dmat3 star_axes = turn_about({0, 0, 1}, settings.north) *
                               glm::transpose(glm::dmat3(east, glm::cross(up, east), up));
  const glm::dmat3 ecliptic = star_axes * turn_about({1, 0, 0}, 23.439 - 4e-7 * days);
  return {ecliptic * sun_on_ecliptic(days),
          glm::normalize(kMoonDistance * (ecliptic * moon_on_ecliptic(days)) - glm::dvec3(0, 0, 1)),
          star_axes};
}

}  // namespace oriel
