#include "client_cpp/import/assimp_sides.hpp"

#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string_view>

namespace oriel {
namespace {

struct Face {
  /// The same for all faces with the same corners, in either direction.
  std::uint64_t outline = 0;
  unsigned material = 0;
  bool reversed = false;
};

std::uint64_t hash_of(const aiVector3D& point) {
  // Adding 0 turns -0 into 0.
  const std::array xyz{point.x + 0.0F, point.y + 0.0F, point.z + 0.0F};
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(xyz.data()), sizeof xyz});
}

void append_faces(const aiMesh& mesh, const aiMatrix4x4& matrix, std::vector<Face>& faces) {
  std::vector<std::uint64_t> points(mesh.mNumVertices);
  for (unsigned i = 0; i < mesh.mNumVertices; ++i) points[i] = hash_of(matrix * mesh.mVertices[i]);
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    // A sum over edges that does not depend on the first corner, and that reversal negates.
    std::uint64_t sum = 0;
    for (unsigned i = 0; i < face.mNumIndices; ++i) {
      const std::uint64_t from = points[face.mIndices[i]];
      const std::uint64_t to = points[face.mIndices[(i + 1) % face.mNumIndices]];
      sum += from * (to >> 7U) - to * (from >> 7U);
    }
    if (sum != 0) faces.push_back({std::min(sum, -sum), mesh.mMaterialIndex, -sum < sum});
  }
}

}  // namespace

std::set<unsigned> back_to_back_materials(const aiScene& scene,
                                          std::span<const std::vector<aiMatrix4x4>> uses) {
  const std::span meshes(scene.mMeshes, scene.mNumMeshes);
  if (std::ranges::adjacent_find(meshes, std::not_equal_to(), &aiMesh::mMaterialIndex) ==
      meshes.end()) {
    return {};
  }
  std::vector<Face> faces;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    if (!uses[i].empty()) append_faces(*meshes[i], uses[i].front(), faces);
  }
  std::ranges::sort(faces, {},
                    [](const Face& face) { return std::pair(face.outline, face.reversed); });

  std::vector<std::size_t> all(scene.mNumMaterials);
  std::vector<std::size_t> twinned(scene.mNumMaterials);
  std::set<std::pair<unsigned, unsigned>> pairs;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    ++all[faces[i].material];
    if (i == 0) continue;
    const Face& front = faces[i - 1];
    const Face& back = faces[i];
    if (front.outline != back.outline || front.reversed == back.reversed) continue;
    ++twinned[front.material];
    ++twinned[back.material];
    if (front.material != back.material) pairs.emplace(front.material, back.material);
  }
  // Parts that merely touch share a few faces too, and hiding their backs could open holes.
  const auto mostly = [&](unsigned material) { return 2 * twinned[material] >= all[material]; };
  std::set<unsigned> materials;
  for (const auto& [front, back] : pairs) {
    if (mostly(front) || mostly(back)) materials.insert({front, back});
  }
  return materials;
}

}  // namespace oriel
