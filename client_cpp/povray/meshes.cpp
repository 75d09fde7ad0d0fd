#include "client_cpp/povray/meshes.hpp"

#include <unordered_map>

#include "protocol/mesh_points.hpp"

namespace oriel::povray {
namespace {

/// Items, and for each corner of the faces the index of its own.
template <class Item>
struct ByCorner {
  std::vector<Item> items;
  std::vector<std::size_t> indices;
};

ByCorner<glm::vec3> corner_normals(const MeshData& mesh) {
  MeshPoints points(mesh);
  ByCorner<glm::vec3> normals{{}, std::vector<std::size_t>(mesh.faces.size())};
  for (std::size_t point = 0; point < points.count(); ++point) {
    const std::span<const std::uint32_t> corners = points.corners_at(point);
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const glm::vec3 normal = glm::normalize(glm::dvec3(points.normal(point, i)));
      if (normals.items.empty() || normals.items.back() != normal) normals.items.push_back(normal);
      normals.indices[corners[i]] = normals.items.size() - 1;
    }
  }
  return normals;
}

ByCorner<std::string> corner_textures(const MeshData& mesh, const CornerTexture& texture_at) {
  ByCorner<std::string> textures;
  std::unordered_map<std::string, std::size_t> known;
  for (std::size_t corner = 0; corner < mesh.faces.size(); ++corner) {
    const auto [found, is_new] =
        known.try_emplace(texture_at(corner / 3, mesh.faces[corner]), known.size());
    if (is_new) textures.items.push_back(found->first);
    textures.indices.push_back(found->second);
  }
  return textures;
}

/// POV-Ray takes a face's front to be the one that is wound clockwise.
template <class Indices>
auto face_of(const Indices& indices, std::size_t face) {
  return std::array{indices[3 * face], indices[3 * face + 2], indices[3 * face + 1]};
}

void write_list(Script& script, const char* name, std::size_t count,
                const std::function<void(std::size_t)>& write_item) {
  script.line("  {} {{ {},", name, count);
  for (std::size_t i = 0; i < count; ++i) write_item(i);
  script.line("  }}");
}

}  // namespace

std::string declare_mesh(Script& script, const SceneNode& node, std::optional<int> uv_set,
                         const CornerTexture& textures) {
  MeshData mesh = *node.geometry.mesh;
  if (!node.vertices.empty()) {
    mesh.vertices = node.vertices;
    mesh.normals = {};
  }
  const std::size_t vertices = mesh.vertices.size() / 3;
  const std::size_t faces = mesh.faces.size() / 3;
  const auto write_vector = [&](const glm::vec3& v) { script.line("<{},{},{}>", v.x, v.y, v.z); };
  const ByCorner<glm::vec3> normals = corner_normals(mesh);
  const auto own = textures ? corner_textures(mesh, textures) : ByCorner<std::string>{};

  std::string name = script.identifier("Mesh");
  script.line("#declare {} = mesh2 {{", name);
  write_list(script, "vertex_vectors", vertices,
             [&](std::size_t i) { write_vector(vec3_at(mesh.vertices.span(), i)); });
  write_list(script, "normal_vectors", normals.items.size(),
             [&](std::size_t i) { write_vector(normals.items[i]); });
  const bool later_set = uv_set.value_or(0) > 0 && !mesh.more_uv.at(*uv_set - 1).empty();
  const Array<float>& uv = later_set ? mesh.more_uv.at(*uv_set - 1) : mesh.uv;
  if (uv_set && !uv.empty()) {
    write_list(script, "uv_vectors", vertices,
               [&](std::size_t i) { script.line("<{},{}>", uv[2 * i], uv[2 * i + 1]); });
  }
  if (textures) {
    write_list(script, "texture_list", own.items.size(),
               [&](std::size_t i) { script.line("{}", own.items[i]); });
  }
  write_list(script, "face_indices", faces, [&](std::size_t i) {
    const auto corners = face_of(mesh.faces, i);
    if (!textures) return script.line("<{}>", fmt::join(corners, ","));
    script.line("<{}>,{}", fmt::join(corners, ","), fmt::join(face_of(own.indices, i), ","));
  });
  write_list(script, "normal_indices", faces, [&](std::size_t i) {
    script.line("<{}>", fmt::join(face_of(normals.indices, i), ","));
  });
  script.line("}}");
  return name;
}

}  // namespace oriel::povray
