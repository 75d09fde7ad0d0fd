#pragma once

#include <vector>

#include "client_cpp/import/gltf/document.hpp"
#include "protocol/transforms.hpp"

namespace oriel::gltf {

/// The file's nodes, which are known to form trees.
struct NodeTree {
  /// For each node: its parent, and the transform from its frame to the scene's.
  std::vector<std::optional<std::size_t>> parents;
  std::vector<Transform> to_scene;
  /// The nodes of the scene that is shown, each after its parent.
  std::vector<std::size_t> shown;
};

/// Throws for a cycle, a node with two parents, and a transform that is out of range.
NodeTree read_node_tree(const Document& document, ImportReport& report);

/// Appends a node with that node's name and transform, and gives its index. A matrix with a shear
/// takes a second node, above it.
std::size_t append_node(Model& model, const tinygltf::Node& node, std::size_t parent);

/// From a node's frame to its parent's.
Transform transform_of(const ModelNode& node);

}  // namespace oriel::gltf
