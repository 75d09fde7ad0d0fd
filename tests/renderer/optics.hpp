#pragma once

#include <numbers>

#include "tests/renderer/support.hpp"

namespace oriel::test {

inline constexpr double kPi = std::numbers::pi;

/// With an index of 1 there is no specular lobe, which leaves Lambert's law.
inline Material matte(const glm::vec3& color) { return {.base_color = {color, 1}, .ior = 1}; }

inline TestScene dark_floor(const Material& material) {
  TestScene scene;
  darken(scene);
  scene.add(made_of(shape(ShapeKind::plane, {50, 50, 0}), scene.add_material(material)));
  return scene;
}

/// The radiance of the origin toward a direction.
inline glm::vec3 seen_from(const TestScene& scene, const glm::dvec3& direction) {
  return render(scene, looking(3.0 * direction, {0, 0, 0}, {1, 1}, 1), {Channel::linear})
      .linear(0, 0);
}

inline glm::dvec3 direction_at(double tilt, double azimuth) {
  return {std::sin(tilt) * std::cos(azimuth), std::sin(tilt) * std::sin(azimuth), std::cos(tilt)};
}

/// The BRDF of a dark scene's floor, from the sun alone.
inline glm::vec3 brdf(TestScene scene, const glm::dvec3& to_light, const glm::dvec3& to_eye) {
  scene.settings.sun = {.direction = -to_light, .intensity = 1, .color = {1, 1, 1}};
  scene.settings.shadows.enabled = false;
  return seen_from(scene, to_eye) / static_cast<float>(to_light.z);
}

inline TexturePtr one_texel(std::uint8_t r, std::uint8_t g, std::uint8_t b, std::uint8_t a = 255) {
  return std::make_shared<const TextureData>(TextureData{{}, 1, 1, Array(std::vector{r, g, b, a})});
}

}  // namespace oriel::test
