#include "renderer/geometry/mesh_store.hpp"

#include "protocol/color_map.hpp"
#include "renderer/geometry/mesh_cache.hpp"
#include "renderer/gl/context.hpp"

namespace oriel {
namespace {

bool is_deformable(const SceneNode& node) {
  return !node.vertices.empty() || has_vertex_scalars(node);
}

gl::Buffer::Memory table_memory() {
  return gl::current_context()->on_cpu ? gl::Buffer::Memory::visible : gl::Buffer::Memory::device;
}

}  // namespace

bool same_geometry(const SceneNode& a, const SceneNode& b) {
  return a.geometry == b.geometry && a.vertices.empty() == b.vertices.empty() &&
         has_vertex_scalars(a) == has_vertex_scalars(b);
}

MeshStore::MeshStore(Workshop& workshop, const std::filesystem::path& cache_folder)
    : vertices_("vertices", 4, table_memory()),
      faces_("faces", 3, table_memory()),
      rigid_(workshop, std::bind_front(prepare_through_cache, cache_folder)),
      deformable_(workshop, prepare_deformable) {
  vertices_.reserve(0);
  faces_.reserve(0);
  piece_buffer_.reserve(0);
}

bool MeshStore::request(const SceneNode& node) {
  const MeshPtr& mesh = node.geometry.mesh;
  return is_deformable(node) ? deformable_.request(mesh) : rigid_.request(mesh);
}

std::shared_ptr<DeviceMesh> MeshStore::get(const SceneNode& node) {
  if (is_deformable(node)) return get_deformable(node);
  return rigid_.get(node.geometry.mesh, [this](const PreparedMesh& prepared) {
    auto mesh = upload_faces(prepared);
    add_vertices(*mesh, prepared.vertices.size());
    write_vertices(*mesh, prepared.vertices, prepared.extras);
    return mesh;
  });
}

std::shared_ptr<DeviceMesh> MeshStore::upload_faces(const PreparedMesh& prepared) {
  const std::size_t piece_count = prepared.outline.pieces.size();
  auto faces = std::make_shared<RangeAllocator::Lease>(face_runs_, prepared.faces.size() / 3);
  auto pieces = std::make_shared<RangeAllocator::Lease>(piece_runs_, piece_count);
  faces_.reserve(faces->end() * sizeof(glm::uvec3), true);
  const bool has_extras = !prepared.extras.empty();
  std::vector<std::uint32_t> doubled;
  if (has_extras) doubled = prepared.faces;
  for (std::uint32_t& index : doubled) index *= 2;
  faces_.buffer().write(3 * std::size_t{faces->first()}, has_extras ? doubled : prepared.faces);

  if (pieces_.size() < pieces->end()) pieces_.resize(pieces->end());
  const auto own = std::span(pieces_).subspan(pieces->first(), piece_count);
  std::ranges::transform(prepared.outline.pieces, own.begin(), [&](const glsl::Piece& piece) {
    return after_faces(piece, faces->first());
  });
  piece_buffer_.reserve(pieces->end() * sizeof(glsl::Piece), true);
  piece_buffer_.write(pieces->first(), own);
  return std::make_shared<DeviceMesh>(DeviceMesh{.outline = prepared.outline,
                                                 .first_piece = pieces->first(),
                                                 .has_extras = has_extras,
                                                 .leases = {faces, pieces}});
}

void MeshStore::add_vertices(DeviceMesh& mesh, std::size_t count) {
  auto lease =
      std::make_shared<RangeAllocator::Lease>(vertex_runs_, mesh.has_extras ? 2 * count : count);
  vertices_.reserve(lease->end() * sizeof(glsl::Vertex), true);
  mesh.first_vertex = lease->first();
  mesh.leases.push_back(std::move(lease));
}

void MeshStore::write_vertices(const DeviceMesh& mesh, std::span<const glsl::Vertex> vertices,
                               std::span<const glsl::VertexExtras> extras) {
  std::vector<std::pair<glsl::Vertex, glsl::VertexExtras>> pairs;
  pairs.reserve(extras.size());
  for (std::size_t i = 0; i < extras.size(); ++i) pairs.emplace_back(vertices[i], extras[i]);
  vertices_.buffer().write(
      mesh.first_vertex * sizeof(glsl::Vertex),
      mesh.has_extras ? std::as_bytes(std::span(pairs)) : std::as_bytes(vertices));
}

void MeshStore::write_texels(std::unique_ptr<RangeAllocator::Lease>& rows,
                             std::span<const glm::uvec4> texels) {
  const std::size_t count = (texels.size() + 1) / 2;
  if (rows == nullptr || rows->end() - rows->first() != count) {
    rows.reset();
    rows = std::make_unique<RangeAllocator::Lease>(vertex_runs_, count);
    vertices_.reserve(rows->end() * sizeof(glsl::Vertex), true);
  }
  bind();
  vertices_.buffer().write(2 * std::size_t{rows->first()}, texels);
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
