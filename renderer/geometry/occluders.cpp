#include "renderer/geometry/occluders.hpp"

#include <algorithm>

namespace oriel {
namespace {

constexpr int kCellSide = 8;

/// Where the ray through a point of the picture enters the shape, or the ball within it.
float entry_depth(const glsl::View& view, const SeenShape& shape, const glm::mat3& rays,
                  glm::vec2 pixel) {
  const glm::vec3 moving = rays * glm::vec3(pixel, 1);
  const bool parallel = view.orthographic != 0;
  const glm::vec3 origin = parallel ? shape.eye + moving : shape.eye;
  const glm::vec3 direction = parallel ? shape.from_eye_space * view.forward : moving;
  const glsl::Span span = shape.kind == glsl::kBox ? glsl::box_span(origin, direction)
                                                   : glsl::round_span(origin, direction);
  return span.enter <= span.leave ? span.enter : glsl::kHuge;
}

}  // namespace

void Occluders::add(const glsl::View& view, const SeenShape& shape) {
  if (empty()) {
    cells_ = (glm::ivec2(view.size) + kCellSide - 1) / kCellSide;
    depths_.assign(static_cast<std::size_t>(cells_.x) * cells_.y, glsl::kHuge);
  }
  if (hide(shape.pixels, shape.nearest)) return;
  const glm::mat3 rays = shape.from_eye_space * glm::mat3(view.ray_x, view.ray_y, view.ray_0);
  const glm::ivec4 cells = shape.pixels / kCellSide;
  // A convex body that all four corners' rays meet fills the square, and is deepest at one of them.
  // The corners lie half a pixel outside the samples, which is room for rounding.
  for (int y = cells.y; y <= cells.w + 1; ++y) {
    above_.swap(below_);
    below_.clear();
    for (int x = cells.x; x <= cells.z + 1; ++x) {
      below_.push_back(entry_depth(view, shape, rays, glm::vec2(x, y) * (1.0F * kCellSide) - 0.5F));
    }
    for (int i = 0; y > cells.y && i <= cells.z - cells.x; ++i) {
      float& depth = depths_[(y - 1) * cells_.x + cells.x + i];
      depth = std::min(depth, std::max({above_[i], above_[i + 1], below_[i], below_[i + 1]}));
    }
  }
}

bool Occluders::hide(glm::ivec4 pixels, float nearest) const {
  if (empty()) return false;
  const glm::ivec4 cells = glm::clamp(pixels / kCellSide, {}, glm::ivec4(cells_, cells_) - 1);
  for (int y = cells.y; y <= cells.w; ++y) {
    for (int x = cells.x; x <= cells.z; ++x) {
      if (!(depths_[y * cells_.x + x] < nearest)) return false;
    }
  }
  return true;
}

}  // namespace oriel
