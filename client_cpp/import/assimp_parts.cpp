#include "client_cpp/import/assimp_parts.hpp"

#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "client_cpp/import/assimp_sides.hpp"
#include "client_cpp/import/mesh_file.hpp"
#include "client_cpp/import/mesh_surface.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel {
namespace {

/// Copies of a mesh with fewer faces in all are cheaper to merge than to draw one by one.
constexpr std::size_t kFacesWorthSharing = 4096;

/// For each mesh, the matrices that place it. The root's own is left out: it holds what this
/// version of assimp makes of the file's unit and up axis.
std::vector<std::vector<aiMatrix4x4>> placements(const aiScene& scene) {
  std::vector<std::vector<aiMatrix4x4>> uses(scene.mNumMeshes);
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> waiting{{scene.mRootNode, {}}};
  while (!waiting.empty()) {
    const auto [node, matrix] = waiting.back();
    waiting.pop_back();
    for (const unsigned mesh : std::span(node->mMeshes, node->mNumMeshes))
      uses[mesh].push_back(matrix);
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
      waiting.emplace_back(child, matrix * child->mTransformation);
    }
  }
  return uses;
}

/// None if the matrix shears or flattens.
std::optional<ModelNode> node_at(const aiMatrix4x4& matrix) {
  aiVector3D scale;
  aiQuaternion rotation;
  aiVector3D position;
  matrix.Decompose(scale, rotation, position);
  const aiMatrix4x4 again(scale, rotation.Normalize(), position);
  for (unsigned column = 0; column < 3; ++column) {
    for (unsigned row = 0; row < 3; ++row) {
      const float error = std::abs(again[row][column] - matrix[row][column]);
      if (!(error < 1e-5F * std::abs(scale[column]))) return {};
    }
  }
  return ModelNode{.position = {position.x, position.y, position.z},
                   .xyzw = {rotation.x, rotation.y, rotation.z, rotation.w},
                   .scale = {scale.x, scale.y, scale.z}};
}

class PartMaker {
 public:
  PartMaker(bool bare, Model& model) : bare_(bare), model_(model) {}

  void add(const aiMesh& mesh, std::span<const aiMatrix4x4> uses,
           std::optional<std::size_t> material) {
    const auto polygons = static_cast<std::size_t>(
        std::ranges::count_if(std::span(mesh.mFaces, mesh.mNumFaces),
                              [](const aiFace& face) { return face.mNumIndices > 2; }));
    undrawn_ += (mesh.mNumFaces - polygons) * uses.size();
    drawn_ += polygons * uses.size();
    if (polygons == 0) return;
    const bool share = uses.size() > 1 && uses.size() * polygons >= kFacesWorthSharing;
    Geometry shared;
    for (const aiMatrix4x4& matrix : uses) {
      if (std::optional<ModelNode> node = share ? node_at(matrix) : std::nullopt) {
        if (!shared.mesh) {
          Surface surface;
          append(mesh, {}, surface);
          shared = finish(std::move(surface));
        }
        node->name = mesh.mName.C_Str();
        add_node(std::move(*node), shared, material);
      } else {
        append(mesh, matrix,
               merged_[{material, has_normals(mesh), has_colors(mesh), uv_sets(mesh)}]);
      }
    }
  }

  void add_merged() {
    for (auto& [key, surface] : merged_) {
      const std::optional<std::size_t> material = std::get<0>(key);
      add_node({.name = material ? model_.materials[*material].name : "mesh"},
               finish(std::move(surface)), material);
    }
    if (undrawn_ > 0 && !bare_) {
      // A few are edges that the author forgot to delete.
      (undrawn_ > drawn_ / 20 ? model_.report.warnings : model_.report.found)
          .push_back(fmt::format("{} lines or points, which are not drawn", undrawn_));
    }
  }

 private:
  bool has_normals(const aiMesh& mesh) const { return !bare_ && mesh.HasNormals(); }
  bool has_colors(const aiMesh& mesh) const { return !bare_ && mesh.HasVertexColors(0); }
  unsigned uv_sets(const aiMesh& mesh) const {
    unsigned sets = 0;
    while (!bare_ && sets < 4 && mesh.HasTextureCoords(sets)) ++sets;
    return sets;
  }

  void append(const aiMesh& mesh, const aiMatrix4x4& matrix, Surface& surface) const {
    check_limit(surface.faces.size() / 3 + mesh.mNumFaces, kMaxMeshFaces, "triangles", "");
    const auto first = static_cast<std::uint32_t>(surface.vertices.size() / 3);
    if (first == 0) {
      surface.vertices.reserve(std::size_t{3} * mesh.mNumVertices);
      surface.faces.reserve(std::size_t{3} * mesh.mNumFaces);
    }
    const aiMatrix3x3 for_normals = aiMatrix3x3(matrix).Inverse().Transpose();
    const bool normals = has_normals(mesh);
    const bool colors = has_colors(mesh);
    const unsigned sets = uv_sets(mesh);
    for (unsigned i = 0; i < mesh.mNumVertices; ++i) {
      const aiVector3D point = matrix * mesh.mVertices[i];
      surface.vertices.insert(surface.vertices.end(), {point.x, point.y, point.z});
      if (normals) {
        const aiVector3D normal = (for_normals * mesh.mNormals[i]).NormalizeSafe();
        surface.normals.insert(surface.normals.end(), {normal.x, normal.y, normal.z});
      }
      if (colors) {
        const aiColor4D& color = mesh.mColors[0][i];
        surface.colors.insert(surface.colors.end(), {color.r, color.g, color.b, color.a});
      }
      for (unsigned set = 0; set < sets; ++set) {
        const aiVector3D& uv = mesh.mTextureCoords[set][i];
        const bool finite = std::isfinite(uv.x + uv.y);
        surface.uv[set].insert(surface.uv[set].end(), {finite ? uv.x : 0, finite ? 1 - uv.y : 0});
      }
    }
    const bool mirrors = matrix.Determinant() < 0;
    std::vector<std::uint32_t> corners;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
      corners.assign(face.mIndices, face.mIndices + face.mNumIndices);
      for (std::uint32_t& corner : corners) corner += first;
      if (mirrors) std::ranges::reverse(corners);
      surface.add_polygon(corners);
    }
  }

  static Geometry finish(Surface surface) {
    surface.weld();
    make_colors_linear(surface.colors);
    return std::move(surface).finish();
  }

  void add_node(ModelNode node, Geometry geometry, std::optional<std::size_t> material) {
    node.parent = 0;
    node.geometry = std::move(geometry);
    node.material = material;
    node.part_of_parent = true;
    model_.nodes.push_back(std::move(node));
  }

  bool bare_;
  Model& model_;
  /// By material, and by the arrays that the vertices have.
  std::map<std::tuple<std::optional<std::size_t>, bool, bool, unsigned>, Surface> merged_;
  std::size_t drawn_ = 0;
  std::size_t undrawn_ = 0;
};

void show_only_front(std::optional<std::size_t>& material, Model& model) {
  if (!material) {
    material = model.materials.size();
    model.materials.push_back(grey_material());
  }
  model.materials[*material].patch["sides"] = "front";
  model.report.guessed.emplace_back(
      "faces that lie back to back are each seen only from the front");
}

}  // namespace

void add_parts(const aiScene& scene, std::span<const std::optional<std::size_t>> materials,
               bool bare, Model& model) {
  const std::vector<std::vector<aiMatrix4x4>> uses = placements(scene);
  std::vector<std::optional<std::size_t>> shown(materials.begin(), materials.end());
  if (!model.materials.empty()) {
    for (const unsigned i : back_to_back_materials(scene, uses)) show_only_front(shown[i], model);
  }
  PartMaker maker(bare, model);
  for (unsigned i = 0; i < scene.mNumMeshes; ++i) {
    maker.add(*scene.mMeshes[i], uses[i], shown[scene.mMeshes[i]->mMaterialIndex]);
  }
  maker.add_merged();
}

}  // namespace oriel
