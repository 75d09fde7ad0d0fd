#include "protocol/materials/daylight.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "protocol/materials/almanac.hpp"

namespace oriel {
namespace {

constexpr float kDiscDegrees = 0.53F;
/// Of the sun's light.
constexpr double kFullMoon = 2.5e-6;
constexpr double kAirglow = 1e-7;
/// The sun's elevation below which the moon is the main light, and that at which twilight ends.
constexpr double kDusk = -5;
constexpr double kDarkness = -18;
/// Of a cloud whose `density` is 1: the optical depth across its layer.
constexpr float kCloudDepth = 26;

double elevation_of(const glm::dvec3& direction) {
  return glm::degrees(std::asin(std::clamp(direction.z, -1.0, 1.0)));
}

/// How bright the land and the sky look under a light at an elevation, beside one high up.
double brightness_at(double degrees) {
  // The elevation, and the decimal logarithm.
  static constexpr auto kCurve = std::to_array<std::pair<double, double>>({{-18, -8},
                                                                           {-12, -5.2},
                                                                           {-6, -2.6},
                                                                           {-3, -1.55},
                                                                           {0, -0.85},
                                                                           {5, -0.35},
                                                                           {15, -0.08},
                                                                           {30, 0}});
  if (degrees <= kCurve.front().first) return 0;
  const auto* above =
      std::ranges::lower_bound(kCurve, degrees, {}, &std::pair<double, double>::first);
  if (above == kCurve.end()) return 1;
  const auto& [low, dimmer] = *(above - 1);
  return std::pow(10, std::lerp(dimmer, above->second, (degrees - low) / (above->first - low)));
}

/// Beside the full moon's, by Allen's phase curve.
double moon_phase_share(const Heavens& heavens) {
  const double angle =
      glm::degrees(std::acos(std::clamp(-glm::dot(heavens.to_sun, heavens.to_moon), -1.0, 1.0)));
  return std::pow(10, -0.4 * (0.026 * angle + 4e-9 * std::pow(angle, 4)));
}

Heavens heavens_of(const Settings& settings, double time) {
  if (settings.sky.sun_from == SunSource::date) return heavens_at(settings.sky, time);
  const glm::dvec3 away = glm::normalize(glm::dvec3(settings.sun.direction));
  return {-away, away};
}

/// But for its light.
glsl::CloudLayer cloud_layer(const Settings& settings) {
  const CloudSettings& clouds = settings.clouds;
  const float shaded = clouds.coverage * -std::expm1(-0.3F * kCloudDepth * clouds.density);
  // Steps of the plastic number's powers, which spread the seeds evenly over the pattern.
  const glm::dvec2 shift = glm::fract(glm::dvec2(0.7548776662, 0.5698402910) * (1.0 * clouds.seed));
  return {.extinction = kCloudDepth * clouds.density / clouds.thickness,
          .shape_shift = shift,
          .base = clouds.altitude,
          .thickness = clouds.thickness,
          .size = clouds.size,
          .coverage = clouds.coverage,
          .steps = static_cast<float>(clouds.steps),
          .haze_rate = 3e-5F + 2e-4F * settings.sky.haze,
          .shadow_strength = clouds.shadow_strength,
          .mean_sunlight = std::max(1 - shaded * clouds.shadow_strength, 0.01F),
          .shadow_side = clouds.resolution > 360 ? 512 : 256};
}

void add_clouds(glsl::Sky& sky, const Settings& settings, double time) {
  const CloudSettings& clouds = settings.clouds;
  sky.clouds = cloud_layer(settings);
  const float altitude = 1e-3F * std::max(clouds.altitude + clouds.thickness / 2, 0.0F);
  sky.clouds.light =
      sky.lights.main_light *
      glsl::air_transmittance(sky.lights.altitude + altitude, sky.lights.to_main.z, sky.air.haze);
  const double period = glsl::kCloudPeriod * clouds.size;
  sky.drift = {phase_at(time, clouds.velocity.x / period, 1),
               phase_at(time, clouds.velocity.y / period, 1)};
  // A small part of a texel, so that the panorama serves several frames.
  sky.panorama_drift = glm::round(sky.drift * 4096.0F) / 4096.0F;
}

}  // namespace

Daylight::Daylight(const Settings& settings, double time) : main_light(settings.sun) {
  const SkySettings& given = settings.sky;
  const Heavens heavens = heavens_of(settings, time);
  const double elevation = elevation_of(heavens.to_sun);
  const double moon_share = kFullMoon * moon_phase_share(heavens);
  const double overcast = settings.clouds.enabled ? std::pow(settings.clouds.coverage, 3) : 0;
  const double brightness = (brightness_at(elevation) + kAirglow +
                             moon_share * brightness_at(elevation_of(heavens.to_moon))) *
                            (1 - 0.6 * overcast);
  const double gain = std::pow(std::min(brightness, 1.0), -std::pow(given.adaptation, 0.75));
  apparent_brightness = static_cast<float>(gain * brightness);

  // Without a sun there is only the night's own glow.
  const glm::dvec3 in_space = glm::dvec3(settings.sun.color * settings.sun.intensity) * gain /
                              glm::dvec3(glsl::air_transmittance(0, 1, 0));
  const glm::dvec3 shining = settings.sun.enabled ? in_space : glm::dvec3(0);
  const glm::vec3 sun = shining * glm::smoothstep(kDarkness, kDarkness + 4, elevation);
  const glm::vec3 moon = shining * moon_share * glm::dvec3(given.moon_color);
  const bool night = elevation < kDusk;
  const float altitude = 1e-3F * given.altitude;
  sky.air = {given.ground_color, given.haze};
  sky.lights = {.to_main = night ? heavens.to_moon : heavens.to_sun,
                .altitude = altitude,
                .main_light = night ? moon : sun,
                .intensity = given.intensity,
                .to_other = night ? heavens.to_sun : heavens.to_moon,
                .other_light = night ? sun : glm::vec3(0),
                .airglow = in_space * kAirglow * glm::dvec3(0.012, 0.018, 0.036)};
  if (settings.clouds.enabled) add_clouds(sky, settings, time);

  const auto arriving = [&](const glm::vec3& light, const glm::dvec3& direction) {
    return light * glsl::air_transmittance(altitude, static_cast<float>(direction.z), given.haze);
  };
  const float radius = glm::radians(std::max(settings.sun.angular_diameter, kDiscDegrees) / 2);
  sky.sun = {heavens.to_sun, radius};
  sky.moon = {heavens.to_moon, radius};
  sky.sun_irradiance = arriving(sun, heavens.to_sun);
  // The lit part of any phase looks about as bright as a full moon, and whiter than its light.
  sky.moon_irradiance = arriving(shining * kFullMoon, heavens.to_moon);
  sky.stars = elevation < 0 ? given.stars * static_cast<float>(std::min(gain / 2e4, 2.0)) : 0;
  sky.seed = static_cast<unsigned>(given.seed);
  sky.star_axes = glm::mat3(heavens.star_axes);

  // The moon's shadows fade in.
  const double share = night ? glm::smoothstep(0.0, 2.0, kDusk - elevation) : 1;
  main_light.direction = -sky.lights.to_main;
  main_light.color = arriving(sky.lights.main_light, sky.lights.to_main);
  main_light.intensity =
      static_cast<float>(share) * (settings.clouds.enabled ? sky.clouds.mean_sunlight : 1);
  sky.lights.on_ground =
      main_light.color * main_light.intensity * std::max(sky.lights.to_main.z, 0.0F);
}

void Daylight::take_over(Settings& settings) const {
  settings.sky.enabled = true;
  settings.sun = main_light;
  settings.environment = {.intensity = settings.environment.intensity};
  if (settings.background.mode == BackgroundMode::image) {
    settings.background.mode = BackgroundMode::environment;
  }
}

}  // namespace oriel
