#include "client_cpp/import/obj_faces.hpp"

#include <assimp/scene.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "client_cpp/import/mesh_surface.hpp"

namespace oriel {
namespace {

/// The last vertex that was made of a position. Others that are equal are welded later.
struct LastVertex {
  const ObjFaces::Group* group = nullptr;
  std::uint32_t number = 0;
};

/// An `aiMesh` owns its arrays, and so does each of its faces.
void fill_mesh(aiMesh& mesh, const ObjFaces& obj, const ObjFaces::Group& group, float full,
               std::vector<LastVertex>& last_vertices) {
  std::vector<ObjFaces::Corner> vertices;
  mesh.mFaces = new aiFace[group.sizes.size()];
  auto corner = group.corners.begin();
  for (const std::uint32_t size : group.sizes) {
    aiFace& face = mesh.mFaces[mesh.mNumFaces++];
    face.mIndices = new unsigned[size];
    for (; face.mNumIndices < size; ++corner) {
      LastVertex& last = last_vertices[corner->front() - 1];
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
      if (vertex[kind] == 0) return aiVector3D();
      const auto [x, y, z] = obj.rows[kind][vertex[kind] - 1];
      return aiVector3D(x, y, z);
    });
  }
  if (obj.colors.empty()) return;
  mesh.mColors[0] = new aiColor4D[vertices.size()];
  std::ranges::transform(vertices, mesh.mColors[0], [&](const ObjFaces::Corner& vertex) {
    const auto [red, green, blue] = obj.colors[vertex.front() - 1];
    return aiColor4D(red / full, green / full, blue / full, 1);
  });
}

}  // namespace

void ObjFaces::fill(aiScene& scene) const {
  std::map<std::string, unsigned> materials;
  for (unsigned i = 0; i < scene.mNumMaterials; ++i) {
    materials.emplace(scene.mMaterials[i]->GetName().C_Str(), i);
  }
  // A dark part by itself would not tell.
  float brightest = 0;
  for (const auto& color : colors) brightest = std::max(brightest, std::ranges::max(color));
  const float full = full_color(brightest);

  aiScene filled;
  filled.mMeshes = new aiMesh*[groups.size()]();
  filled.mNumMeshes = groups.size();
  std::vector<LastVertex> last_vertices(rows.front().size());
  for (std::size_t number = 0; number < groups.size(); ++number) {
    aiMesh& mesh = *(filled.mMeshes[number] = new aiMesh);
    fill_mesh(mesh, *this, groups[number], full, last_vertices);
    const auto found = materials.find(groups[number].material);
    mesh.mMaterialIndex =
        found != materials.end() ? found->second : materials[AI_DEFAULT_MATERIAL_NAME];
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
