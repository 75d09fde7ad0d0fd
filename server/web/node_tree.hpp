#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "protocol/scene_version.hpp"

namespace oriel::server::web {

/// Finds a node's children. It serves all versions that have the same nodes, on any thread, and is
/// built by the first that needs it.
class NodeTree {
 public:
  explicit NodeTree(std::uint64_t revision) : revision_(revision) {}

  std::uint64_t revision() const { return revision_; }

  // Both are in the order in which the nodes were added.
  std::span<const Slot> all(const SceneVersion& version) const;
  /// Of `kNoSlot`, the roots.
  std::span<const Slot> children(const SceneVersion& version, Slot parent) const;

 private:
  const std::uint64_t revision_;
  mutable std::once_flag built_;
  mutable std::vector<Slot> by_age_;
  mutable std::vector<Slot> by_parent_;
};

}  // namespace oriel::server::web
