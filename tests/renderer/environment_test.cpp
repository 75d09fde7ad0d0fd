// Image-based lighting against sums over the image.
#include "tests/renderer/optics.hpp"

namespace oriel::test {
namespace {

constexpr int kWidth = 256;

glm::dvec3 direction_of(int x, int y) {
  return direction_at((y + 0.5) / kWidth * 2 * kPi, (0.5 - (x + 0.5) / kWidth) * 2 * kPi);
}

/// Red and green run with x and y. Blue is a small sun, too bright for a half float.
const TexturePtr& sky() {
  static const TexturePtr image = [] {
    std::vector<float> radiance;
    for (int y = 0; y < kWidth / 2; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const glm::vec3 d = direction_of(x, y);
        radiance.insert(radiance.end(), {1 + d.x, 1 + d.y, x == 80 && y == 25 ? 1e5F : 0});
      }
    }
    return std::make_shared<const TextureData>(
        TextureData{.width = kWidth, .height = kWidth / 2, .radiance = floats(radiance)});
  }();
  return image;
}

const glm::dvec3 kSun = direction_of(80, 25);
const double kSunIrradiance = 1e5 * std::pow(2 * kPi / kWidth, 2) * std::sqrt(1 - kSun.z * kSun.z);

TestScene under_sky(TestScene scene) {
  darken(scene);
  scene.settings.environment = {.image = sky()};
  return scene;
}

}  // namespace

TEST_CASE("the background shows the image in each direction, turned and scaled as set") {
  TestScene scene = under_sky({});
  const glm::dvec3 d = direction_at(1.2, 2.5);
  CHECK(largest(seen_from(scene, -d) - glm::vec3(1 + d.x, 1 + d.y, 0)) < 3e-3F);
  CHECK(seen_from(scene, -kSun).b > 5e4F);
  scene.settings.environment.rotation = 90;
  scene.settings.environment.intensity = 2;
  CHECK(largest(seen_from(scene, -d) - 2.0F * glm::vec3(1 + d.y, 1 - d.x, 0)) < 6e-3F);
}

TEST_CASE("a blurred background is the sun spread by the GGX lobe, with no speckles") {
  TestScene scene = under_sky({});
  const glm::dvec3 aside = glm::normalize(glm::cross(kSun, {0, 0, 1}));
  for (const double alpha : {1.0 / 16, 0.25}) {
    scene.settings.background.blur = static_cast<float>(std::sqrt(alpha));
    const auto lobe = [&](double angle) {
      return std::cos(angle) /
             std::pow(1 + std::pow(std::cos(angle / 2), 2) * (alpha * alpha - 1), 2);
    };
    double total = 0;
    for (int i = 0; i < 4000; ++i)
      total += lobe(kPi / 8000 * (i + 0.5)) * std::sin(kPi / 8000 * (i + 0.5)) * kPi * kPi / 4000;
    for (const double angle : {0.0, 2 * alpha, 4 * alpha}) {
      const glm::dvec3 d = std::cos(angle) * kSun + std::sin(angle) * aside;
      CHECK(seen_from(scene, -d).b == doctest::Approx(kSunIrradiance * lobe(angle) / total)
                                          .scale(0.03 * kSunIrradiance * lobe(0) / total)
                                          .epsilon(0.2));
    }
  }
}

TEST_CASE("a matte floor gets the image's irradiance, and a mirror shows it") {
  const glm::vec3 lit = seen_from(under_sky(dark_floor(matte({1, 1, 1}))), direction_at(0.5, 1));
  CHECK(lit.r == doctest::Approx(1).epsilon(0.015));
  CHECK(lit.b == doctest::Approx(kSunIrradiance * kSun.z / kPi).epsilon(0.03));
  const glm::dvec3 v = direction_at(0.7, 1);
  const glm::vec3 mirrored = seen_from(under_sky(dark_floor({.metallic = 1, .roughness = 0})), v);
  CHECK(largest(mirrored - glm::vec3(1 - v.x, 1 - v.y, 0)) < 0.01F);
}

}  // namespace oriel::test
