#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>

#include "protocol/json.hpp"
#include "server/daemon.hpp"
#include "server/web/scene_watch.hpp"

namespace oriel::server::web {

/// Which any number of connections can share.
Bytes bytes_of(std::string text);
/// Replaces an event's text, but keeps its memory if it is the same.
void renew(Bytes& text, const Json& event);

/// What the pages that watch one scene share: who is there, and the events that all are told. The
/// work for these is done once, and only when a page is ready for them. For the network thread.
class Room final : public SceneMember, public std::enable_shared_from_this<Room> {
 public:
  struct Visitor {
    std::string name;
    Role role = Role::view;
    Json state;
    /// Called when `events` may have changed.
    std::function<void()> wake;
  };

  /// `scene`, `viewers` and `controls`. One that has not changed is the same memory as before.
  using Events = std::array<Bytes, 3>;

  /// The scene's room, which lives while someone holds it.
  static std::shared_ptr<Room> of(Daemon& daemon, HostedScene& scene);

  Room(Daemon& daemon, const std::string& scene);
  ~Room();
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  /// Gives the visitor's number.
  std::uint64_t enter(Visitor visitor);
  void leave(std::uint64_t number);
  /// The others will hear of what the caller then changes.
  Visitor& change(std::uint64_t number);

  const Events& events();
  /// For the scene's newest version.
  const std::shared_ptr<const NodeTree>& tree();

  void update_views() override { on_news(); }
  void on_news() override;
  void on_recorded() override { on_news(); }

 private:
  Json viewers_event() const;
  Json controls_event() const;

  Daemon& daemon_;
  HostedScene& scene_;
  std::map<std::uint64_t, Visitor> visitors_;
  std::uint64_t last_visitor_ = 0;

  SceneWatch watch_;
  Events events_;
  bool scene_changed_ = true;
  bool visitors_changed_ = true;
};

}  // namespace oriel::server::web
