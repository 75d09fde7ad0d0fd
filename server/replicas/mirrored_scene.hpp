#pragma once

#include <functional>
#include <optional>
#include <set>

#include "server/scene_directory.hpp"

namespace oriel::server {

/// Stands in, in one of a replica's scenes, for the producers at the source.
class MirroredScene final : public SceneMember {
 public:
  /// Sends the source a message about this scene. False if it cannot now.
  using Send = std::function<bool(const Body&)>;

  MirroredScene(SceneDirectory& scenes, const std::string& name, Send send);
  /// The scene stays as it is, unless `remove` was called.
  ~MirroredScene();
  MirroredScene(const MirroredScene&) = delete;
  MirroredScene& operator=(const MirroredScene&) = delete;

  void show(const Snapshot& snapshot, std::uint64_t steps);
  /// News of one producer: its `Topic`, or a message under that.
  void take(const Topic& topic, const Body& news);
  void remove() { scenes_.remove(scene_); }
  /// The connection to the source has ended. The next sends everything afresh.
  void on_lost();

  bool is_visitor() const override { return false; }
  void update_views() override {}
  bool is_producer(const std::string& name) const override { return connected_.contains(name); }
  bool steer(const Body& input) override { return send_(input); }
  bool heeds_demand() const override { return true; }
  void on_demand(bool wanted) override;

 private:
  SceneDirectory& scenes_;
  const Send send_;
  HostedScene& scene_;
  std::set<std::string> connected_;
  /// What the source was last told; none if a step has come since it was told that one is wanted.
  std::optional<bool> demand_ = false;
  bool was_lost_ = false;
};

}  // namespace oriel::server
