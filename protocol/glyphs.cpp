// shaders/geometry/shapes.glsl draws each glyph within the bounds that are worked out here.
#include "protocol/glyphs.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/vec4.hpp>

#include "protocol/limits.hpp"

namespace oriel {
namespace {

/// The radius of an arrow's head and of a contact's ball, in widths of the shaft.
constexpr double kHeadRadius = 1.25;
/// In widths. Single precision could not aim a longer one at its own tail.
constexpr double kLongestArrow = 1e5;

/// A quaternion, of no particular length, that turns +Z to a unit vector.
glm::vec4 turn_to(const glm::dvec3& d) {
  return d.z >= 0 ? glm::vec4(-d.y, d.x, 0, 1 + d.z) : glm::vec4(1 - d.z, 0, d.x, -d.y);
}

}  // namespace

void Glyphs::place(std::size_t index, const glm::dvec3& start, const glm::dvec3& toward,
                   double back, double ahead, double radius) {
  const double length = glm::length(toward);
  const glm::dvec3 direction = length > 0 ? toward / length : glm::dvec3(0, 0, 1);
  const glm::dvec3 centre = start + (ahead - back) / 2 * direction;
  const double half = (ahead + back) / 2;
  // False for NaN too.
  const bool bounded =
      glm::length(centre) + half + radius < kMaxCoordinate && std::isfinite(length);
  if (!bounded || radius < 1e-12 || half < 1e-3 * radius) return hide(index);
  const glm::vec4 turn = turn_to(direction);
  for (int k = 0; k < 3; ++k) xyz_[3 * index + k] = centre[k];
  for (int k = 0; k < 4; ++k) xyzw_[4 * index + k] = turn[k];
  for (int k = 0; k < 3; ++k) scales_[3 * index + k] = static_cast<float>(k < 2 ? radius : half);
}

void Glyphs::line(std::size_t index, const glm::dvec3& start, const glm::dvec3& end, double width) {
  place(index, start, end - start, width / 2, glm::distance(start, end) + width / 2, width / 2);
}

void Glyphs::arrow(std::size_t index, const glm::dvec3& tail, const glm::dvec3& vector,
                   double width) {
  const double length = std::min(glm::length(vector), kLongestArrow * width);
  place(index, tail, vector, 0, length, kHeadRadius * width);
}

void Glyphs::contact(std::size_t index, const glm::dvec3& point, const glm::dvec3& vector,
                     double width) {
  const double radius = kHeadRadius * width;
  const double length = std::min(glm::length(vector), kLongestArrow * width);
  place(index, point, vector, radius, std::max(length, radius), radius);
}

void Glyphs::hide(std::size_t index) {
  std::fill_n(&xyz_[3 * index], 3, 0);
  std::fill_n(&xyzw_[4 * index], 4, 1);
  std::fill_n(&scales_[3 * index], 3, 0);
}

void Glyphs::keep(const Instances& earlier, std::size_t count) {
  std::copy_n(earlier.xyz64.data(), 3 * count, xyz_.data());
  std::copy_n(earlier.xyzw.data(), 4 * count, xyzw_.data());
  std::copy_n(earlier.scales.data(), 3 * count, scales_.data());
}

Instances Glyphs::finish() && {
  return {.xyz64 = std::move(xyz_).freeze(),
          .xyzw = std::move(xyzw_).freeze(),
          .scales = std::move(scales_).freeze()};
}

Array<float> default_glyph_color(Form form) {
  if (form == Form::lines) return opaque(0.03F, 0.2F, 0.8F);
  return form == Form::arrows ? opaque(0.95F, 0.35F, 0.02F) : opaque(0.85F, 0.04F, 0.1F);
}

}  // namespace oriel
