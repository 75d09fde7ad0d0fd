#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/scene_directory.hpp"

namespace oriel::server {

/// What one replica knows of a scene's producers: who is connected, and their controls and plots.
class ConsoleFeed {
 public:
  /// Appends what has changed, as `Steering::mirror` takes it, each producer under a `Topic`.
  void report(const HostedScene& scene, std::vector<Body>& news);

 private:
  struct Cursor {
    std::uint64_t run = 0;
    std::uint64_t next = 0;
  };
  struct Known {
    bool connected = false;
    std::optional<Panel> panel;
    std::map<std::string, Cursor> plots;
  };

  static void report(const Console* console, Known& known, std::vector<Body>& news);

  std::map<std::string, Known> known_;
};

}  // namespace oriel::server
