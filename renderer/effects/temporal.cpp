// Temporal anti-aliasing and motion blur.
#include <glad/gl.h>

#include <algorithm>

#include "renderer/effects/motion_tables.hpp"
#include "renderer/effects/passes.hpp"
#include "renderer/materials/wind.hpp"

namespace oriel::effects {
namespace {

/// A view with nothing new to show is drawn so many more times.
constexpr int kSettlingFrames = 16;

/// `share` multiplies the steps, and `longest` bounds them, in pixels.
gl::Texture& draw_velocity(const Stage& stage, const SceneVersion& earlier,
                           std::span<const Camera> earlier_cameras, std::span<const Camera> cameras,
                           float share, float longest) {
  stage.motions.describe(earlier, *stage.job.version, stage.scene);
  stage.motions.describe(earlier_cameras, cameras);
  stage.motions.bind();
  gl::Texture& velocity = stage.texture("velocity", gl::Format::rgba16f, stage.size());
  stage.use("velocity");
  glUniform2f(1, share, longest);
  if (stage.features.has(Features::kWind)) {
    const glsl::Wind wind = wind_at(stage.settings, earlier.time);
    glUniform4fv(2, 1, &wind.phases.x);
    glUniform1f(3, wind.flutter.y);
  }
  stage.run({&velocity});
  return velocity;
}

void blend_with_past(Stage& stage, ViewHistory& history) {
  const TaaSettings& taa = stage.settings.taa;
  const Camera& camera = stage.job.cameras.front();
  ViewHistory::Frame& past = history.frames[history.frame_count % 2];
  ViewHistory::Frame& next = history.frames[(history.frame_count + 1) % 2];
  if (past.version == nullptr || past.version->episode != stage.job.version->episode ||
      !same_optics(past.camera, camera)) {
    history.blended_count = 0;
  }
  if (next.color.size() != stage.size()) {
    next.color = {"earlier frame", gl::Format::rgba16f, stage.size()};
    next.depth = {"earlier depth", gl::Format::r32f, stage.size()};
  }
  next.color.reserve(1);
  next.depth.reserve(1);

  const bool reprojected = taa.method == TaaMethod::reprojected;
  if (history.blended_count > 0) {
    if (reprojected) {
      draw_velocity(stage, *past.version, {&past.camera, 1}, {&camera, 1}, 1, 6e4F)
          .bind(glsl::kFirstInputUnit);
    }
    past.color.bind(glsl::kSecondInputUnit);
    past.depth.bind(glsl::kThirdInputUnit);
  }
  stage.use("taa", gl::Options().set("REPROJECTED", reprojected));
  glUniform1f(1, std::max(reprojected ? taa.current_weight : 1 - taa.blend,
                          1 / static_cast<float>(++history.blended_count)));
  stage.run({&next.color, &next.depth});
  next.color.bind(glsl::kPictureUnit);

  past.version = nullptr;
  next.version = stage.job.version;
  next.camera = camera;
  ++history.frame_count;
  history.unsettled |= history.still_frames < kSettlingFrames;
}

void blur_by_velocity(Stage& stage, const SceneVersion& earlier) {
  const RenderJob& job = stage.job;
  const MotionBlurSettings& blur = stage.settings.motion_blur;
  std::vector<Camera> cameras;
  std::vector<Camera> earlier_cameras;
  for (const Strip& strip : stage.strips) {
    cameras.push_back(job.cameras[strip.camera_index]);
    earlier_cameras.push_back(
        job.earlier_cameras.empty() ? cameras.back() : job.earlier_cameras[strip.camera_index]);
  }
  const double share = blur.strength * blur.shutter / (job.version->time - earlier.time);
  const float longest = static_cast<float>(stage.size().x) / 8;
  const gl::Texture& velocity = draw_velocity(stage, earlier, earlier_cameras, cameras,
                                              static_cast<float>(std::min(share, 1e9)), longest);
  peaks_near_tiles(stage, velocity, longest / 2, true).bind(glsl::kSecondInputUnit);
  velocity.bind(glsl::kFirstInputUnit);
  stage.use("motion_blur");
  stage.redraw();
}

}  // namespace

void taa(Stage& stage) {
  if (stage.history != nullptr) blend_with_past(stage, *stage.history);
  stage.use("sharpen");
  stage.redraw();
}

void motion_blur(Stage& stage) {
  const MotionBlurSettings& blur = stage.settings.motion_blur;
  const VersionPtr& earlier = stage.job.earlier;
  if (earlier != nullptr && earlier->time < stage.job.version->time && blur.shutter > 0) {
    blur_by_velocity(stage, *earlier);
  }
  if (blur.direction == glm::vec2(0)) return;
  stage.use("directional_blur");
  stage.redraw();
}

}  // namespace oriel::effects
