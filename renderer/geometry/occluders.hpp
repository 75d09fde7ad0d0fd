#pragma once

#include <vector>

#include "renderer/shared_glsl.hpp"

namespace oriel {

/// A shape as one view sees it.
struct SeenShape {
  std::uint32_t kind;
  glm::mat3 from_eye_space;
  /// In the shape's frame.
  glm::vec3 eye;
  /// The first and the last that it may cover.
  glm::ivec4 pixels;
  /// No point of it has less depth.
  float nearest;
};

/// For each small square of a view, a depth behind which nothing shows. Shapes write their own
/// depth, so a driver must cast every ray of one before it can tell that it is hidden.
class Occluders {
 public:
  /// Smaller shapes seldom cover a square.
  static constexpr int kSmallest = 24;

  void clear() { depths_.clear(); }
  bool empty() const { return depths_.empty(); }

  /// An opaque box, ellipsoid, cylinder or capsule that lies wholly beyond the near plane. Adding
  /// the nearest first saves time.
  void add(const glsl::View& view, const SeenShape& shape);

  /// Whether nothing as deep as `nearest` can show in these pixels, of which some lie in the view.
  bool hide(glm::ivec4 pixels, float nearest) const;

 private:
  glm::ivec2 cells_{};
  std::vector<float> depths_;
  /// Two rows of corners.
  std::vector<float> above_;
  std::vector<float> below_;
};

}  // namespace oriel
