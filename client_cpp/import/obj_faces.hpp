#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

struct aiScene;

namespace oriel {

/// The geometry of an OBJ file. assimp would take twice as long to read it as all the rest of an
/// import takes, so it reads only the materials, from a file with one triangle for each group.
struct ObjFaces {
  /// The rows of a position, a texture coordinate and a normal, from 0.
  using Corner = std::array<std::uint32_t, 3>;

  struct Group {
    std::string material;
    /// Bit k is set if its corners have a row in `rows[k]`.
    unsigned form = 0;
    std::vector<Corner> corners;
    /// How many of those each face takes.
    std::vector<std::uint32_t> sizes;
  };

  std::array<std::vector<std::array<float, 3>>, 3> rows;
  /// One for each position, or none.
  std::vector<std::array<float, 3>> colors;
  std::vector<Group> groups;

  /// The file for assimp.
  std::string stand_in() const;
  /// Puts the groups in the place of their triangles, in the scene that assimp made of that.
  void fill(aiScene& scene) const;
};

}  // namespace oriel
