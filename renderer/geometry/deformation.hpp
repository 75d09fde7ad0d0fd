#pragma once

#include <vector>

#include "protocol/array.hpp"
#include "renderer/geometry/deformable.hpp"

namespace oriel {

/// Where one node has put a deformable's sources. Beyond comparing the old positions with the new,
/// a move costs only the part of the mesh that it changes.
class Deformation {
 public:
  /// What the device must be given again, and must work out again.
  struct Change {
    std::vector<IndexRange> sources;
    IndexRange vertices;
  };

  /// Fits the outline's origin and spheres to new positions.
  Change move(const Deformable& mesh, const Array<float>& positions, MeshOutline& outline);

 private:
  struct Enclosures {
    FloatBounds box;
    Sphere3 sphere;
  };

  void fit_pieces(const Dependents& dependents, std::span<const std::uint32_t> blocks);

  /// Empty before the first move.
  Array<float> positions_;
  /// Of each piece, in the frame of the positions.
  std::vector<Enclosures> pieces_;
};

}  // namespace oriel
