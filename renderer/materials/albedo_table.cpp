#include "renderer/materials/albedo_table.hpp"

#include <array>
#include <glm/glm.hpp>
#include <numbers>

namespace oriel {
namespace {

constexpr int kSide = 32;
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

}  // namespace

gl::Texture make_albedo_table() {
  Lattice lattice{};
  for (int i = 0; i < kSamples; ++i) {
    const double angle = 2 * std::numbers::pi * (i * 89 % kSamples + 0.5) / kSamples;
    lattice[i] = glm::vec3(std::cos(angle), std::sin(angle), (i + 0.5) / kSamples);
  }
  std::array<std::uint32_t, std::size_t{kSide} * kSide> texels{};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const glm::vec2 roots = glm::vec2(x, y) / static_cast<float>(kSide - 1);
      const glm::vec2 squares = glm::max(roots * roots, 1e-3F);
      texels[y * kSide + x] = glm::packUnorm2x16(albedo(squares.x, squares.y, lattice));
    }
  }
  gl::Texture table("specular albedo", gl::Format::rg16, {kSide, kSide});
  table.reserve(1);
  table.write(0, 0, kSide, texels.data());
  return table;
}

}  // namespace oriel
