#pragma once

#include "server/client.hpp"
#include "server/web/page_outlet.hpp"

namespace oriel::server::web {

/// A page's own time: its `seek` and `live` requests, and the events and the tree of whichever
/// scene it sees, the room's or its playhead's. For the network thread only.
class Timeline {
 public:
  Timeline(Client& client, Room& room, PageOutlet& out);

  /// Answered once the page's views have the new step.
  void seek(std::uint64_t request, const Json& message);

  std::shared_ptr<const NodeTree> tree();
  void send_events();

 private:
  /// Null while the page sees the live scene.
  const SceneWatch* watch_past();
  Json event() const;

  Client& client_;
  Room& room_;
  PageOutlet& out_;
  std::optional<SceneWatch> past_;
  std::uint64_t excursions_ = 0;
  Bytes scene_event_;
  Bytes timeline_event_;
};

}  // namespace oriel::server::web
