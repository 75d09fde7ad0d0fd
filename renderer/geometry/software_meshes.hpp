#pragma once

#include <vector>

#include "renderer/geometry/mesh_painter.hpp"

namespace oriel {

/// Draws opaque meshes on all cores, for a device that is the CPU. llvmpipe sets up every triangle
/// on one thread, at many times the cost of painting a small one.
class SoftwareMeshes {
 public:
  explicit SoftwareMeshes(const MeshStore& meshes) : meshes_(meshes) {}

  /// Overwrites a part of the view's layer of the target, and of `depth_layer` of the pass's depth
  /// buffer. They must be clear. False if it leaves the meshes to the driver, as their faces are
  /// large or one needs a shader. It never takes only some: the two round differently, which would
  /// open cracks between pieces, and speckle a ghost that lies on its original.
  bool draw(const RasterPass& pass, int view, int depth_layer);

 private:
  struct Survey {
    /// The first and last that any piece may cover.
    glm::vec4 pixels;
    /// Sums over the pieces, of what is in view.
    double area = 0;
    double faces = 0;
  };

  /// From `list_`.
  Survey place_pieces(const RasterPass& pass, const glsl::View& view);
  /// The first row of each band that a thread takes, and the end.
  std::vector<int> band_edges(const Canvas& canvas) const;
  void paint(const glsl::View& view, const Canvas& canvas, bool clears) const;

  const MeshStore& meshes_;
  DrawList list_{SIZE_MAX};
  std::vector<PlacedPiece> pieces_;
  std::vector<float> depths_;
  std::vector<glm::uvec4> surfaces_;
};

}  // namespace oriel
