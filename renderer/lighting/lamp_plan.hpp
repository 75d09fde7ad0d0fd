#pragma once

#include "renderer/lighting/shadow_plan.hpp"

namespace oriel {

struct Light;

/// The shadow maps that one camera needs of a light with a position: faces of a cube or, if the
/// light's cone, the casters or what the camera sees span a small angle, one face aimed at that.
struct LampPlan {
  glm::vec3 direction{0, 0, 1};
  /// Right, down and that direction. A single face is the cube's +Z.
  glm::dmat3 axes{1};
  bool is_cube = true;
  /// In texels.
  double focal = 1;
  double near = 1;
  double far = 1;
  /// A bit for each that is needed.
  unsigned faces = 0;
  std::uint32_t skipped_instance = ~0U;
  double slack = 0;
};

/// `seen` is around what the camera at `eye` sees, and `side` is the maps'.
LampPlan plan_lamp(const Light& light, const Casters& casters, const glm::dvec3& eye,
                   const Bounds& seen, int side);

}  // namespace oriel
