#pragma once

#include <future>
#include <map>
#include <memory>
#include <vector>

#include "renderer/geometry/mesh_store.hpp"
#include "renderer/glass/shell.hpp"
#include "renderer/glass/tree.hpp"

namespace oriel {

/// Texels in the vertex table.
class TreeTexels {
 public:
  /// Replaces them, and binds the table.
  void assign(MeshStore& meshes, std::span<const glm::uvec4> texels) {
    meshes.write_texels(lease_, texels);
  }
  std::uint32_t first() const { return 2 * lease_->first(); }

 private:
  std::unique_ptr<RangeAllocator::Lease> lease_;
};

/// A tree over the faces of each piece of one mesh.
class MeshTree {
 public:
  struct Piece {
    /// Its first row in the face table; and each face's vertices.
    std::uint32_t first_face = 0;
    std::vector<glm::uvec3> faces;
    Tree tree;
    Shell shell;
    /// From the first texel of the mesh's trees.
    std::uint32_t root = 0;
    FloatBounds bounds;
  };

  /// Starts on the mesh as the device has it, whose rows hits must name.
  MeshTree(const DeviceMesh& mesh, const SceneNode& node, MeshStore& meshes, Workshop& workshop);

  bool is_ready() const;
  /// Waits for that, uploads it, and follows the node's vertices.
  void update(const DeviceMesh& mesh, const SceneNode& node, MeshStore& meshes);

  const Piece& piece(std::size_t index) const { return pieces_[index]; }
  std::uint32_t root_of(std::size_t index) const { return texels_.first() + pieces_[index].root; }
  const FloatBounds& bounds() const { return bounds_; }
  std::size_t node_count() const { return node_count_; }
  /// Of the flagged pieces together. It lasts until the vertices move.
  const Shell& shell_of(const std::vector<bool>& pieces);

 private:
  struct Built {
    std::vector<Piece> pieces;
    std::vector<glm::uvec4> texels;
  };

  static Built fit(std::vector<Piece> pieces, std::span<const glsl::Vertex> vertices);
  void adopt(Built built, bool deforms, MeshStore& meshes);

  std::shared_future<std::shared_ptr<Built>> building_;
  std::vector<Piece> pieces_;
  std::size_t vertex_count_ = 0;
  Array<float> vertices_;
  TreeTexels texels_;
  FloatBounds bounds_;
  std::size_t node_count_ = 0;
  std::map<std::vector<bool>, Shell> shells_;
};

}  // namespace oriel
