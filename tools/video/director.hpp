#pragma once

#include "protocol/picture.hpp"
#include "renderer/renderer.hpp"
#include "tools/video/camera_path.hpp"
#include "tools/video/tracker.hpp"

namespace oriel::video {

/// What `render` or `submit` was asked for, checked.
struct Script {
  Picture picture;
  std::optional<CameraPath> path;
  std::optional<std::string> track;
  double speed = 1;
};

/// Says what each frame shows, and from where. A frame does not depend on which others are asked
/// for, so shards give the pixels of a single run.
class Director {
 public:
  Director(const Script& script, Footage& footage, const Schedule& schedule);

  RenderJob job(std::uint64_t frame);

 private:
  /// With its eye and target measured from `origin`.
  Camera camera_at(double time, const glm::dvec3& origin) const;
  Settings settings_for(const SceneVersion& version) const;

  const Script& script_;
  Footage& footage_;
  const Schedule& schedule_;
  std::optional<Tracker> tracker_;
  /// With an eye and a target, unless it names a camera or there is a path.
  Framing framing_;
};

}  // namespace oriel::video
