#pragma once

#include <glm/glm.hpp>

#include "protocol/camera.hpp"

namespace oriel {

/// Right, down and forward for a face, as shaders/lighting/directions.glsl numbers and turns them.
inline glm::dmat3 cube_face_axes(const glm::dmat3& cube, int face) {
  const int axis = face / 2;
  const double sign = face % 2 == 0 ? 1 : -1;
  return {sign * cube[(axis + 1) % 3], cube[(axis + 2) % 3], sign * cube[axis]};
}

/// A centred camera with those axes. If it is orthographic, `focal` is pixels a metre.
inline Camera square_camera(const glm::dmat3& axes, const glm::dvec3& eye, int side, double focal) {
  const double middle = (side - 1) / 2.0;
  Camera camera{.width = static_cast<std::uint32_t>(side),
                .height = static_cast<std::uint32_t>(side),
                .K = {focal, 0, middle, 0, focal, middle, 0, 0, 1}};
  for (int i = 0; i < 12; ++i) {
    camera.world_from_camera[i] = i % 4 < 3 ? axes[i % 4][i / 4] : eye[i / 4];
  }
  return camera;
}

}  // namespace oriel
