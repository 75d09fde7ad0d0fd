// MeshStore's meshes whose vertices or scalars change. Only the client's own arrays are uploaded,
// and a compute pass writes the vertices from them.
//
// What that pass reads lies in the face table, as rows of three words, and a colour map lies in the
// vertex table. Both stay bound, so the CPU may rewrite them, and no further unit is needed.

#include <glad/gl.h>

#include "protocol/buffer.hpp"
#include "protocol/color_map.hpp"
#include "protocol/transforms.hpp"
#include "renderer/geometry/mesh_store.hpp"
#include "renderer/gl/device.hpp"

namespace oriel {

std::shared_ptr<DeviceMesh> MeshStore::get_deformable(const SceneNode& node) {
  const auto& shared = deformable_.get(node.geometry.mesh, [this](const Deformable& prepared) {
    auto mesh = upload_faces(prepared.rest);
    mesh->rest = std::make_shared<const Deformable>(
        Deformable{.rest = {.vertices = prepared.rest.vertices, .extras = prepared.rest.extras},
                   .dependents = prepared.dependents});
    mesh->first_link = add_rows(*mesh, prepared.links.size());
    faces_.buffer().write(mesh->first_link, prepared.links);
    return mesh;
  });
  auto own = std::make_shared<DeviceMesh>(*shared);
  const PreparedMesh& rest = own->rest->rest;
  add_vertices(*own, rest.vertices.size());
  write_vertices(*own, rest.vertices, rest.extras);
  const std::size_t sources = node.geometry.mesh->vertices.size() / 3;
  if (!node.vertices.empty()) own->first_position = add_rows(*own, sources);
  if (has_vertex_scalars(node)) {
    own->first_fraction = add_rows(*own, (sources + 2) / 3);
    own->outline.has_colors = true;
    own->outline.has_alpha = false;
  }
  return own;
}

bool MeshStore::update(DeviceMesh& mesh, const SceneNode* before, const SceneNode& now) {
  const bool moved =
      !now.vertices.empty() && (before == nullptr || !before->vertices.same_as(now.vertices));
  if (moved) move_vertices(mesh, now.vertices);
  if (has_vertex_scalars(now) &&
      (before == nullptr || before->style != now.style || (moved && now.vertex_scalars.empty()) ||
       !before->vertex_scalars.same_as(now.vertex_scalars))) {
    color_vertices(mesh, now);
  }
  return moved;
}

std::uint32_t MeshStore::add_rows(DeviceMesh& mesh, std::size_t count) {
  const auto& lease =
      mesh.leases.emplace_back(std::make_shared<RangeAllocator::Lease>(face_runs_, count));
  faces_.reserve(lease->end() * sizeof(glm::uvec3), true);
  return lease->first();
}

void MeshStore::move_vertices(DeviceMesh& mesh, const Array<float>& positions) {
  const Deformation::Change change = mesh.deformation.move(*mesh.rest, positions, mesh.outline);
  for (const auto [first, end] : change.sources) {
    faces_.buffer().write(
        3 * (std::size_t{mesh.first_position} + first),
        positions.span().subspan(3 * std::size_t{first}, 3 * std::size_t{end - first}));
  }
  programs_.use({"geometry/streams/move.comp"});
  glUniform3fv(2, 1, &mesh.outline.origin.x);
  run_on_vertices(mesh, change.vertices, mesh.first_position);
}

void MeshStore::color_vertices(DeviceMesh& mesh, const SceneNode& node) {
  const ScalarColors colors(node);
  const Array<float>& vertices = vertices_of(node);
  const Array<float>& scalars = node.vertex_scalars;
  const Buffer<float> fractions(vertices.size() / 3);
  for (std::size_t i = 0; i < fractions.size(); ++i) {
    fractions[i] = colors.fraction(scalars.empty() ? vertices[3 * i + 2] : scalars[i]);
  }
  faces_.buffer().write(3 * std::size_t{mesh.first_fraction}, fractions.span());

  // As shaders/geometry/scalars.glsl reads it. Two texels take the room of one vertex.
  const std::span<const float> map = colors.map();
  std::vector<glm::vec4> texels{{colors.nan_color(), static_cast<float>(map.size()) / 3 - 1}};
  for (std::size_t i = 0; i < map.size(); i += 3)
    texels.emplace_back(map[i], map[i + 1], map[i + 2], 1);
  texels.push_back(texels.back());
  const std::size_t room = (texels.size() + 1) / 2;
  if (mesh.color_map == nullptr || mesh.color_map->end() - mesh.color_map->first() != room) {
    mesh.color_map = std::make_shared<RangeAllocator::Lease>(vertex_runs_, room);
    vertices_.reserve(mesh.color_map->end() * sizeof(glsl::Vertex), true);
  }
  vertices_.buffer().write(2 * std::size_t{mesh.color_map->first()}, texels);

  programs_.use({"geometry/streams/color.comp"});
  glUniform1ui(2, 2 * mesh.color_map->first());
  run_on_vertices(mesh, mesh.rest->all_vertices(), mesh.first_fraction);
}

void MeshStore::run_on_vertices(const DeviceMesh& mesh, IndexRange range,
                                std::uint32_t first_input) {
  constexpr std::size_t kGroup = 128;
  if (range.first >= range.end) return;
  bind();
  vertices_.bind_image(glsl::kTargetImage);
  glUniform4ui(0, range.end, 2 * mesh.first_vertex, mesh.has_extras ? 4 : 2, range.first);
  glUniform2ui(1, mesh.first_link, first_input);
  gl::dispatch_groups((range.end - range.first + kGroup - 1) / kGroup);
  gl::barrier();
}

}  // namespace oriel
