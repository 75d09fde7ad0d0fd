#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "protocol/scene_version.hpp"
#include "renderer/geometry/deformation.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/gl/programs.hpp"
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
  /// For a deformable. The last three are rows of the face table.
  std::shared_ptr<const Deformable> rest;
  Deformation deformation;
  std::shared_ptr<RangeAllocator::Lease> color_map;
  std::uint32_t first_link = 0;
  std::uint32_t first_position = 0;
  std::uint32_t first_fraction = 0;
};

/// Whether two nodes, or two states of one, can draw the same `DeviceMesh` or shape.
bool same_geometry(const SceneNode& a, const SceneNode& b);

/// The vertices, faces and pieces of every scene's meshes, each in one table.
class MeshStore {
 public:
  /// See `prepare_through_cache` for the folder.
  MeshStore(Workshop& workshop, const std::filesystem::path& cache_folder);

  /// Starts preparing a mesh node's geometry. True if `get` will not wait.
  bool request(const SceneNode& node);

  /// Rigid meshes are shared. A node with vertices or vertex scalars of its own gets a copy.
  std::shared_ptr<DeviceMesh> get(const SceneNode& node);

  /// Brings a node's mesh up to date from `before`, which is null just after `get`. True if its
  /// outline has moved.
  bool update(DeviceMesh& mesh, const SceneNode* before, const SceneNode& now);

  /// Keeps other records in the vertex table, two texels to a row, and binds it again. The lease
  /// is replaced unless it fits.
  void write_texels(std::unique_ptr<RangeAllocator::Lease>& rows,
                    std::span<const glm::uvec4> texels);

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

  // In mesh_streams.cpp.
  std::shared_ptr<DeviceMesh> get_deformable(const SceneNode& node);
  std::uint32_t add_rows(DeviceMesh& mesh, std::size_t count);
  void move_vertices(DeviceMesh& mesh, const Array<float>& positions);
  void color_vertices(DeviceMesh& mesh, const SceneNode& node);
  void run_on_vertices(const DeviceMesh& mesh, IndexRange range, std::uint32_t first_input);

  gl::Programs programs_;
  RangeAllocator vertex_runs_;
  RangeAllocator face_runs_;
  RangeAllocator piece_runs_;
  /// Mapped, if the device is the CPU.
  gl::Table vertices_;
  gl::Table faces_;
  gl::Buffer piece_buffer_{"mesh pieces"};
  std::vector<glsl::Piece> pieces_;
  ResourceCache<MeshData, PreparedMesh, DeviceMesh> rigid_;
  ResourceCache<MeshData, Deformable, DeviceMesh> deformable_;
};

}  // namespace oriel
