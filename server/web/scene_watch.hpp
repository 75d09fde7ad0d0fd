#pragma once

#include <memory>

#include "protocol/json.hpp"
#include "server/scene_directory.hpp"
#include "server/web/node_tree.hpp"

namespace oriel::server::web {

/// Follows the versions that pages are shown, and counts up a revision of each part that they would
/// have to ask for again. For the network thread.
class SceneWatch {
 public:
  explicit SceneWatch(VersionPtr version, std::uint64_t first_revision = 1)
      : seen_(std::move(version)),
        tree_(std::make_shared<NodeTree>(first_revision)),
        settings_revision_(first_revision),
        materials_revision_(first_revision),
        lights_revision_(first_revision) {}

  void catch_up(VersionPtr version);

  const std::shared_ptr<const NodeTree>& tree() const { return tree_; }
  /// The `scene` event.
  Json event(const std::vector<ProducerStatus>& producers) const;

 private:
  VersionPtr seen_;
  std::shared_ptr<const NodeTree> tree_;
  std::uint64_t settings_revision_;
  std::uint64_t materials_revision_;
  std::uint64_t lights_revision_;
};

}  // namespace oriel::server::web
