#pragma once

#include "renderer/geometry/features.hpp"
#include "renderer/geometry/instance_table.hpp"
#include "renderer/geometry/views.hpp"
#include "renderer/gl/texture.hpp"

namespace oriel {

/// Views to draw. The scene's tables, and the lens if there is one, are bound.
struct RasterPass {
  /// `glsl::kOpaquePass` and so on.
  int kind;
  const InstanceTable& scene;
  SceneFeatures features;
  const ViewList& views;
  /// Gets view i in layer `first_layer + i`: surfaces, or a shadow pass's depths. The blend pass
  /// only reads it, and adds to the bound `BlendLists`.
  gl::Texture& target;
  int first_layer = 0;
  /// The hardware rasteriser's depth buffer for a surface pass, which it gives its layers.
  gl::Texture* depth = nullptr;
  bool lens = false;
  /// Leaves out the ground's mirror, and what lies beneath it.
  bool above_ground = false;
  /// Every hit on a mesh names its face.
  bool all_faces = false;
  /// The compute rasteriser's shader, or one that includes it; and the options that this adds.
  const char* program = "geometry/compute/raster.comp";
  gl::Options options;
};

/// Finds what each sample sees. The two kinds give the same surfaces, but for samples within
/// 1/256 of a pixel of an edge, and for ties in depth.
class Rasterizer {
 public:
  virtual ~Rasterizer() = default;

  virtual void draw(const RasterPass& pass) = 0;

  /// Of the target of a shadow pass.
  virtual gl::Format shadow_format() const = 0;
};

}  // namespace oriel
