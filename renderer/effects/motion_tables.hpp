#pragma once

#include <span>

#include "renderer/gl/buffer.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

class InstanceTable;

/// How things have moved, for shaders/effects/velocity.pass.glsl. A motion is the three rows of a
/// matrix that gives a point's step back to where it was, so zeros are rest.
class MotionTables {
 public:
  /// For each instance record of `scene`, which holds `now`: its motion about its origin, and a
  /// texel with 1 if it has no past. For a deformable, that texel goes on with its places for each
  /// vertex, its first link in the face table, and its first row among the steps of vertices.
  void describe(const SceneVersion& earlier, const SceneVersion& now, const InstanceTable& scene);

  /// Each camera's motion is given as the one that the world seems to make.
  void describe(std::span<const Camera> earlier, std::span<const Camera> now);

  void bind() const;

 private:
  gl::Table cameras_{"motions of cameras", 4};
  gl::Table instances_{"motions of instances", 4};
  gl::Table vertices_{"motions of vertices", 3};
};

}  // namespace oriel
