#include "tools/video/director.hpp"

#include <glm/trigonometric.hpp>

#include "protocol/bodies.hpp"
#include "protocol/field_table.hpp"
#include "protocol/motion.hpp"
#include "protocol/scene_queries.hpp"

namespace oriel::video {

Director::Director(const Script& script, Footage& footage, const Schedule& schedule)
    : script_(script), footage_(footage), schedule_(schedule), framing_(script.picture.framing) {
  if (script.track) tracker_.emplace(*script.track, framing_.world, footage, schedule);
  if (script.path || !framing_.camera.empty() || (framing_.eye && framing_.target)) return;
  if (tracker_) {
    // Some of its surroundings show that it moves.
    constexpr double kRadiiInView = 3;
    const Bounds& body = tracker_->bounds();
    const glm::dvec3 target = framing_.target ? to_vector(*framing_.target)
                              : framing_.eye  ? glm::dvec3(0)
                                              : body.centre();
    const double distance = kRadiiInView * body.radius() / std::sin(glm::radians(framing_.fov) / 2);
    framing_.target = to_point(target);
    framing_.eye =
        framing_.eye.value_or(to_point(target + distance * glm::normalize(glm::dvec3(1, -1, 0.6))));
    return;
  }
  std::vector<VersionPtr> versions;
  for (const std::uint64_t frame : sample_frames(schedule)) {
    versions.push_back(footage.at(schedule[frame]).version);
  }
  framing_ = completed_framing(versions, framing_, script.picture.layers);
}

RenderJob Director::job(std::uint64_t frame) {
  const Cue cue = schedule_[frame];
  const Snapshot snapshot = footage_.at(cue);
  const SceneVersion& version = *snapshot.version;
  const Picture& picture = script_.picture;
  const bool named = !framing_.camera.empty();
  const glm::dvec3 origin = tracker_ ? tracker_->position(version, frame) : glm::dvec3(0);
  RenderJob job{.version = snapshot.version,
                .cameras = named ? resolve_cameras(version, picture)
                                 : std::vector{camera_at(cue.time, origin)},
                .channels = picture.channels,
                .settings = settings_for(version),
                .layers = picture.layers};
  if (!job.settings.motion_blur.enabled || snapshot.earlier == nullptr) return job;
  job.earlier = snapshot.earlier;
  if (named) {
    job.earlier_cameras = earlier_cameras(*job.earlier, version, picture, job.cameras);
  } else {
    const glm::dvec3 back = tracker_ ? tracker_->way_back(snapshot) : glm::dvec3(0);
    job.earlier_cameras = {camera_at(cue.time - (version.time - job.earlier->time), origin + back)};
  }
  return job;
}

Camera Director::camera_at(double time, const glm::dvec3& origin) const {
  Framing framing = script_.path ? script_.path->at(time) : framing_;
  framing.eye = to_point(to_vector(*framing.eye) + origin);
  framing.target = to_point(to_vector(*framing.target) + origin);
  return frame_scene(SceneVersion(), framing, {});
}

Settings Director::settings_for(const SceneVersion& version) const {
  const Patch& own = script_.picture.settings;
  Settings settings = resolve_settings(version.settings->layer, own, version.time);
  // A camera that films slow motion has a short exposure.
  constexpr const char* kShutter = "motion_blur.shutter";
  if (!own.contains(kShutter) && !version.settings->layer.contains(kShutter)) {
    settings.motion_blur.shutter *= static_cast<float>(script_.speed);
  }
  return settings;
}

}  // namespace oriel::video
