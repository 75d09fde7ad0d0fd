#pragma once

#include <glm/vec3.hpp>

#include "protocol/buffer.hpp"
#include "protocol/geometry.hpp"
#include "protocol/instances.hpp"

namespace oriel {

/// Works out the instances of a node of lines, arrows or contacts. Each must be written once. One
/// that has no width, or a number that is not finite, is hidden.
class Glyphs {
 public:
  explicit Glyphs(std::size_t count) : xyz_(3 * count), xyzw_(4 * count), scales_(3 * count) {}

  void line(std::size_t index, const glm::dvec3& start, const glm::dvec3& end, double width);
  void arrow(std::size_t index, const glm::dvec3& tail, const glm::dvec3& vector, double width);
  void contact(std::size_t index, const glm::dvec3& point, const glm::dvec3& vector, double width);
  void hide(std::size_t index);
  /// Takes over the first `count` of an earlier result.
  void keep(const Instances& earlier, std::size_t count);

  Instances finish() &&;

 private:
  /// Bounds of this radius, which reach from `back` behind `start` to `ahead` in front of it.
  void place(std::size_t index, const glm::dvec3& start, const glm::dvec3& toward, double back,
             double ahead, double radius);

  Buffer<double> xyz_;
  Buffer<float> xyzw_;
  Buffer<float> scales_;
};

/// Row `index` of an array of x, y, z, or its only row.
inline glm::dvec3 point_at(const Array<double>& xyz, std::size_t index) {
  const double* row = xyz.data() + (xyz.size() == 3 ? 0 : 3 * index);
  return {row[0], row[1], row[2]};
}

/// Of a node of lines, arrows or contacts.
inline Geometry glyph_geometry(Form form) {
  const ShapeKind kind = form == Form::lines ? ShapeKind::cylinder : ShapeKind::cone;
  return {.kind = kind, .half_extents = {1, 1, 1}, .form = form};
}

inline Array<float> opaque(float r, float g, float b) { return Array(std::vector{r, g, b, 1.0F}); }

// What is drawn where a caller gives no size, in metres, or no colour.
inline constexpr float kDefaultPointRadius = 0.01F;
inline float default_glyph_width(Form form) { return form == Form::lines ? 0.01F : 0.02F; }
Array<float> default_glyph_color(Form form);

}  // namespace oriel
