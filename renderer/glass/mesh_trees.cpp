#include "renderer/glass/mesh_trees.hpp"

#include <glad/gl.h>

#include "protocol/parallel.hpp"

namespace oriel {
namespace {

template <class Row>
std::vector<Row> fetch_rows(const gl::Buffer& buffer, std::size_t first, std::size_t count) {
  std::vector<Row> rows(count);
  gl::barrier();
  glGetNamedBufferSubData(buffer.id(), static_cast<GLintptr>(first * sizeof(Row)),
                          static_cast<GLsizeiptr>(count * sizeof(Row)), rows.data());
  return rows;
}

/// Builds its tree, or refits the one that it has, and gives the texels.
std::vector<glm::uvec4> fit_piece(MeshTree::Piece& piece, std::span<const glsl::Vertex> vertices) {
  std::vector<glm::vec3> corners;
  corners.reserve(3 * piece.faces.size());
  std::vector<FloatBounds> boxes(piece.faces.size());
  for (std::size_t i = 0; i < 3 * boxes.size(); ++i) {
    corners.push_back(vertices[piece.faces[i / 3][static_cast<int>(i % 3)]].position);
    boxes[i / 3].add_point(corners.back());
  }
  if (piece.tree.node_count() > 0) piece.tree.refit(boxes);
  if (piece.tree.node_count() == 0 || piece.tree.is_worn()) {
    piece.tree = Tree(boxes, glsl::kMostLeafItems, glsl::kTriangleTexels);
  }
  piece.bounds = piece.tree.bounds();
  piece.shell = Shell(corners);
  std::vector<glm::uvec4> texels;
  piece.tree.append_to(texels, [&](std::size_t face, glm::uvec4* item) {
    for (std::size_t i = 0; i < 3; ++i) {
      item[i] = {glm::floatBitsToUint(corners[3 * face + i]), piece.first_face + face};
    }
  });
  return texels;
}

}  // namespace

MeshTree::MeshTree(const DeviceMesh& mesh, const SceneNode& node, MeshStore& meshes,
                   Workshop& workshop)
    : vertices_(node.vertices) {
  std::vector<Piece> pieces(mesh.outline.pieces.size());
  for (std::uint32_t i = 0; i < pieces.size(); ++i) {
    const glsl::Lods& rows = meshes.piece(mesh.first_piece + i).lods[0];
    pieces[i].first_face = rows.first_face[0];
    pieces[i].faces =
        fetch_rows<glm::uvec3>(meshes.face_buffer(), rows.first_face[0], rows.face_count[0]);
    for (const glm::uvec3& face : pieces[i].faces) {
      vertex_count_ = std::max<std::size_t>(vertex_count_, std::max({face.x, face.y, face.z}) + 1);
    }
  }
  auto vertices =
      fetch_rows<glsl::Vertex>(meshes.vertex_buffer(), mesh.first_vertex, vertex_count_);
  building_ = workshop.start(
      vertex_count_ * sizeof(glsl::Vertex),
      [pieces = std::move(pieces), vertices = std::move(vertices)](const std::stop_token&) mutable {
        return std::make_shared<Built>(fit(std::move(pieces), vertices));
      });
}

bool MeshTree::is_ready() const {
  return !building_.valid() ||
         building_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

MeshTree::Built MeshTree::fit(std::vector<Piece> pieces, std::span<const glsl::Vertex> vertices) {
  std::vector<std::vector<glm::uvec4>> parts(pieces.size());
  run_jobs(pieces.size(), [&](std::size_t i) { parts[i] = fit_piece(pieces[i], vertices); });
  Built built{std::move(pieces)};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    built.pieces[i].root = built.texels.size();
    built.texels.insert(built.texels.end(), parts[i].begin(), parts[i].end());
  }
  return built;
}

void MeshTree::update(const DeviceMesh& mesh, const SceneNode& node, MeshStore& meshes) {
  const bool deforms = !node.vertices.empty();
  if (building_.valid()) adopt(std::move(*std::exchange(building_, {}).get()), deforms, meshes);
  if (vertices_.same_as(node.vertices)) return;
  vertices_ = node.vertices;
  const auto moved =
      fetch_rows<glsl::Vertex>(meshes.vertex_buffer(), mesh.first_vertex, vertex_count_);
  adopt(fit(std::move(pieces_), moved), deforms, meshes);
}

void MeshTree::adopt(Built built, bool deforms, MeshStore& meshes) {
  pieces_ = std::move(built.pieces);
  texels_.assign(meshes, built.texels);
  shells_.clear();
  bounds_ = {};
  node_count_ = 0;
  for (Piece& piece : pieces_) {
    bounds_.add(piece.bounds);
    node_count_ += piece.tree.node_count();
    if (deforms) continue;
    piece.faces = decltype(piece.faces)();
    piece.tree = {};
  }
}

const Shell& MeshTree::shell_of(const std::vector<bool>& pieces) {
  const auto [found, is_new] = shells_.try_emplace(pieces);
  if (!is_new) return found->second;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i]) found->second.add(pieces_[i].shell);
  }
  found->second.stitch();
  return found->second;
}

}  // namespace oriel
