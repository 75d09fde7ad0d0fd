#pragma once

#include <utility>

#include "protocol/scene_version.hpp"

namespace oriel {

/// All of a scene that a picture depends on.
struct Snapshot {
  VersionPtr version;
  /// The episode's last version of an earlier time, from which velocities are measured; or null.
  VersionPtr earlier;

  /// Moves on to the version after the next step.
  void advance(VersionPtr now) {
    const bool continues = version && now->episode == version->episode;
    if (!continues || now->time != version->time) {
      earlier = continues && now->time > version->time ? version : nullptr;
    }
    version = std::move(now);
  }
};

}  // namespace oriel
