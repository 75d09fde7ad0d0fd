#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/geometry/prepared_mesh.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/range_allocator.hpp"
#include "renderer/resource_cache.hpp"

namespace oriel {

/// A mesh on the device, as one node draws it.
struct DeviceMesh {
  MeshOutline outline;
  std::uint32_t first_piece = 0;
  std::uint32_t first_vertex = 0;
  /// Then each vertex takes two places in the table, and faces count in those.
  bool has_extras = false;
  /// Keeps the runs of the tables that it uses.
  std::vector<std::shared_ptr<RangeAllocator::Lease>> leases;
  /// For a deformable.
  std::shared_ptr<const PreparedMesh> rest;
  std::vector<glsl::Vertex> vertices;
};

/// Whether two nodes, or two states of one, can draw the same `DeviceMesh` or shape.
inline bool same_geometry(const SceneNode& a, const SceneNode& b) {
  return a.geometry == b.geometry && a.vertices.empty() == b.vertices.empty();
}

/// The vertices, faces and pieces of every scene's meshes, each in one table.
class MeshStore {
 public:
  /// See `prepare_through_cache` for the folder.
  MeshStore(Workshop& workshop, const std::filesystem::path& cache_folder);

  /// Starts preparing a mesh node's geometry. True if `get` will not wait.
  bool request(const SceneNode& node);

  /// Rigid meshes are shared. A node that sets its own vertices gets a copy, to pass to `deform`.
  std::shared_ptr<DeviceMesh> get(const SceneNode& node);

  void deform(DeviceMesh& mesh, std::span<const float> positions);

  void drop_unused();
  void bind() const;

  const glsl::Piece& piece(std::uint32_t index) const { return pieces_[index]; }
  const gl::Buffer& vertex_buffer() const { return vertices_.buffer(); }
  const gl::Buffer& face_buffer() const { return faces_.buffer(); }

 private:
  std::shared_ptr<DeviceMesh> upload_faces(const PreparedMesh& prepared);
  void add_vertices(DeviceMesh& mesh, std::size_t count);
  void write_vertices(const DeviceMesh& mesh, std::span<const glsl::Vertex> vertices,
                      std::span<const glsl::VertexExtras> extras);

  RangeAllocator vertex_runs_;
  RangeAllocator face_runs_;
  RangeAllocator piece_runs_;
  gl::Table vertices_{"vertices", 4};
  gl::Table faces_{"faces", 3};
  gl::Buffer piece_buffer_{"mesh pieces"};
  std::vector<glsl::Piece> pieces_;
  ResourceCache<MeshData, PreparedMesh, DeviceMesh> rigid_;
  ResourceCache<MeshData, PreparedMesh, DeviceMesh> deformable_;
};

}  // namespace oriel
