#include "protocol/materials/albedos.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <numbers>

#include "protocol/materials/records.hpp"

namespace oriel {
namespace glsl {
using glm::pow;
#include "shaders/materials/sheen.glsl"
}  // namespace glsl

namespace {

constexpr int kSamples = 144;

/// A Fibonacci lattice: a point on the unit circle, and a number from 0 to 1.
using Lattice = std::array<glm::vec3, kSamples>;

/// Samples the visible normals by spherical caps (Dupuy and Benyoub 2023), which leaves each sample
/// a weight between 0 and 1, so that few are enough.
glm::vec2 albedo(float cos_v, float alpha, const Lattice& lattice) {
  const glm::vec3 view{std::sqrt(1 - cos_v * cos_v), 0, cos_v};
  const glm::vec3 stretch{alpha, alpha, 1};
  const glm::vec3 stretched = glm::normalize(view * stretch);
  const auto lambda = [alpha](float cosine) {
    return (std::sqrt(1 + alpha * alpha * (1 / (cosine * cosine) - 1)) - 1) / 2;
  };
  const float masked = 1 + lambda(cos_v);
  glm::vec2 sum(0);
  for (const glm::vec3& point : lattice) {
    const float z = point.z * (1 + stretched.z) - stretched.z;
    const glm::vec3 cap{glm::vec2(point) * std::sqrt(1 - z * z), z};
    const glm::vec3 halfway = glm::normalize((cap + stretched) * stretch);
    const float cos_h = glm::dot(view, halfway);
    const float cos_l = 2 * cos_h * halfway.z - cos_v;
    if (cos_l <= 0) continue;
    const float m = 1 - cos_h;
    const float fresnel = m * m * m * m * m;
    sum += glm::vec2(1 - fresnel, fresnel) * (masked / (masked + lambda(cos_l)));
  }
  return sum / static_cast<float>(kSamples);
}

/// The lobe lies near the horizon, so the lattice is spread evenly over the hemisphere.
float sheen_albedo(float cos_v, float roughness, const Lattice& lattice) {
  const glm::vec3 view{std::sqrt(1 - cos_v * cos_v), 0, cos_v};
  float sum = 0;
  for (const glm::vec3& point : lattice) {
    const glm::vec3 light{glm::vec2(point) * std::sqrt(1 - point.z * point.z), point.z};
    sum += light.z * glsl::sheen_lobe(glm::normalize(view + light).z, cos_v, light.z, roughness);
  }
  return sum * 2 * glsl::kPi / kSamples;
}

Albedos make_albedos() {
  Lattice lattice{};
  for (int i = 0; i < kSamples; ++i) {
    const double angle = 2 * std::numbers::pi * (i * 89 % kSamples + 0.5) / kSamples;
    lattice[i] = glm::vec3(std::cos(angle), std::sin(angle), (i + 0.5) / kSamples);
  }
  Albedos texels{};
  for (int y = 0; y < kAlbedoSide; ++y) {
    for (int x = 0; x < kAlbedoSide; ++x) {
      const glm::vec2 roots = glm::vec2(x, y) / static_cast<float>(kAlbedoSide - 1);
      const glm::vec2 squares = glm::max(roots * roots, 1e-3F);
      const float sheen =
          sheen_albedo(squares.x, std::max(roots.y, glsl::kMinSheenRoughness), lattice);
      const glm::vec4 shares(albedo(squares.x, squares.y, lattice), std::min(sheen, 1.0F), 0);
      texels[y * kAlbedoSide + x] = glm::round(shares * 65535.0F);
    }
  }
  return texels;
}

}  // namespace

const Albedos& albedo_texels() {
  static const Albedos texels = make_albedos();
  return texels;
}

}  // namespace oriel
