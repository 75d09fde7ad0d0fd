#include "renderer/geometry/mesh_store.hpp"

namespace oriel {

MeshStore::MeshStore(Workshop& workshop)
    : rigid_(workshop, prepare_rigid), deformable_(workshop, prepare_deformable) {
  vertices_.reserve(0);
  faces_.reserve(0);
  piece_buffer_.reserve(0);
}

bool MeshStore::request(const SceneNode& node) {
  return (node.vertices.empty() ? rigid_ : deformable_).request(node.geometry.mesh);
}

std::shared_ptr<DeviceMesh> MeshStore::get(const SceneNode& node) {
  if (node.vertices.empty()) {
    return rigid_.get(node.geometry.mesh, [this](const PreparedMesh& prepared) {
      auto mesh = upload_faces(prepared);
      add_vertices(*mesh, prepared.vertices.size());
      vertices_.buffer().write(mesh->first_vertex, prepared.vertices);
      return mesh;
    });
  }
  const auto& shared = deformable_.get(node.geometry.mesh, [this](const PreparedMesh& prepared) {
    auto mesh = upload_faces(prepared);
    mesh->rest = std::make_shared<const PreparedMesh>(prepared);
    return mesh;
  });
  auto own = std::make_shared<DeviceMesh>(*shared);
  own->vertices = own->rest->vertices;
  add_vertices(*own, own->vertices.size());
  return own;
}

void MeshStore::deform(DeviceMesh& mesh, std::span<const float> positions) {
  oriel::deform(*mesh.rest, positions, mesh.vertices, mesh.outline);
  vertices_.buffer().write(mesh.first_vertex, mesh.vertices);
}

std::shared_ptr<DeviceMesh> MeshStore::upload_faces(const PreparedMesh& prepared) {
  const std::size_t piece_count = prepared.outline.pieces.size();
  auto faces = std::make_shared<RangeAllocator::Lease>(face_runs_, prepared.faces.size() / 3);
  auto pieces = std::make_shared<RangeAllocator::Lease>(piece_runs_, piece_count);
  faces_.reserve(faces->end() * sizeof(glm::uvec3), true);
  faces_.buffer().write(3 * std::size_t{faces->first()}, prepared.faces);

  if (pieces_.size() < pieces->end()) pieces_.resize(pieces->end());
  const auto own = std::span(pieces_).subspan(pieces->first(), piece_count);
  std::copy_n(prepared.outline.pieces.begin(), piece_count, own.begin());
  for (glsl::Piece& piece : own) {
    for (std::uint32_t& first : piece.first_face) first += faces->first();
  }
  piece_buffer_.reserve(pieces->end() * sizeof(glsl::Piece), true);
  piece_buffer_.write(pieces->first(), own);
  return std::make_shared<DeviceMesh>(DeviceMesh{
      .outline = prepared.outline, .first_piece = pieces->first(), .leases = {faces, pieces}});
}

void MeshStore::add_vertices(DeviceMesh& mesh, std::size_t count) {
  auto lease = std::make_shared<RangeAllocator::Lease>(vertex_runs_, count);
  vertices_.reserve(lease->end() * sizeof(glsl::Vertex), true);
  mesh.first_vertex = lease->first();
  mesh.leases.push_back(std::move(lease));
}

void MeshStore::drop_unused() {
  rigid_.drop_unused();
  deformable_.drop_unused();
}

void MeshStore::bind() const {
  vertices_.bind(glsl::kVertexUnit);
  faces_.bind(glsl::kFaceUnit);
  piece_buffer_.bind_storage(glsl::kPieceStorage);
}

}  // namespace oriel
