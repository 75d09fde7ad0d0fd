#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

struct aiScene;

namespace oriel {

/// The geometry of an OBJ file. assimp would take twice as long to read it as all the rest of an
/// import takes, so it reads only the materials.
struct ObjFaces {
  /// The rows of a position, a texture coordinate and a normal, from 1; or 0 for none.
  using Corner = std::array<std::uint32_t, 3>;

  /// The faces of one material.
  struct Group {
    std::string material;
    /// Bit k is set if any corner has a row in `rows[k]`.
    unsigned form = 0;
    std::vector<Corner> corners;
    /// How many of those each face takes.
    std::vector<std::uint32_t> sizes;
  };

  std::array<std::vector<std::array<float, 3>>, 3> rows;
  /// One for each position, or none.
  std::vector<std::array<float, 3>> colors;
  std::vector<Group> groups;

  /// Replaces the meshes of the scene that has the materials. A group whose material is not among
  /// them takes assimp's default.
  void fill(aiScene& scene) const;
};

}  // namespace oriel
