#include "client_cpp/import/obj_faces.hpp"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>

#include "client_cpp/import/assimp_input.hpp"

namespace oriel {
namespace {

/// The last vertex that was made of a position. Others that are equal are welded later.
struct LastVertex {
  const ObjFaces::Group* group = nullptr;
  std::uint32_t number = 0;
};

/// An `aiMesh` owns its arrays, and so does each of its faces.
void fill_mesh(aiMesh& mesh, const ObjFaces& obj, const ObjFaces::Group& group,
               std::vector<LastVertex>& last_vertices) {
  std::vector<ObjFaces::Corner> vertices;
  mesh.mFaces = new aiFace[group.sizes.size()];
  auto corner = group.corners.begin();
  for (const std::uint32_t size : group.sizes) {
    aiFace& face = mesh.mFaces[mesh.mNumFaces++];
    face.mIndices = new unsigned[size];
    for (; face.mNumIndices < size; ++corner) {
      LastVertex& last = last_vertices[corner->front()];
      if (last.group != &group || vertices[last.number] != *corner) {
        last = {&group, static_cast<std::uint32_t>(vertices.size())};
        vertices.push_back(*corner);
      }
      face.mIndices[face.mNumIndices++] = last.number;
    }
  }

  mesh.mNumVertices = vertices.size();
  const std::array arrays{&mesh.mVertices, &mesh.mTextureCoords[0], &mesh.mNormals};
  for (std::size_t kind = 0; kind < arrays.size(); ++kind) {
    if ((group.form >> kind & 1U) == 0) continue;
    *arrays[kind] = new aiVector3D[vertices.size()];
    std::ranges::transform(vertices, *arrays[kind], [&](const ObjFaces::Corner& vertex) {
      const auto [x, y, z] = obj.rows[kind][vertex[kind]];
      return aiVector3D(x, y, z);
    });
  }
  if (obj.colors.empty()) return;
  mesh.mColors[0] = new aiColor4D[vertices.size()];
  std::ranges::transform(vertices, mesh.mColors[0], [&](const ObjFaces::Corner& vertex) {
    const auto [red, green, blue] = obj.colors[vertex.front()];
    return aiColor4D(red, green, blue, 1);
  });
}

}  // namespace

std::string ObjFaces::stand_in() const {
  std::string text = fmt::format("mtllib {}\no model\n", kMaterialLibrary);
  for (std::size_t number = 0; number < groups.size(); ++number) {
    text += fmt::format("usemtl {}\nv {} 0 0\nf -1 -1 -1\n", groups[number].material, number);
  }
  return text;
}

void ObjFaces::fill(aiScene& scene) const {
  aiScene filled;
  filled.mMeshes = new aiMesh*[groups.size()]();
  filled.mNumMeshes = groups.size();
  std::vector<LastVertex> last_vertices(rows.front().size());
  for (std::size_t number = 0; number < groups.size(); ++number) {
    fill_mesh(*(filled.mMeshes[number] = new aiMesh), *this, groups[number], last_vertices);
  }
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiVector3D& point : std::span(mesh->mVertices, mesh->mNumVertices)) {
      filled.mMeshes[static_cast<std::size_t>(point.x)]->mMaterialIndex = mesh->mMaterialIndex;
    }
  }
  aiNode& root = *(filled.mRootNode = new aiNode);
  root.mMeshes = new unsigned[groups.size()];
  root.mNumMeshes = groups.size();
  std::iota(root.mMeshes, root.mMeshes + root.mNumMeshes, 0);

  std::swap(scene.mRootNode, filled.mRootNode);
  std::swap(scene.mMeshes, filled.mMeshes);
  std::swap(scene.mNumMeshes, filled.mNumMeshes);
}

}  // namespace oriel
