#include "renderer/effects/carried_light.hpp"

#include <glad/gl.h>

#include <glm/gtc/type_ptr.hpp>

#include "renderer/geometry/instance_table.hpp"

namespace oriel {
namespace {

/// It fades in over so many frames, or in this time if that is sooner.
constexpr int kCarriedFrames = 7;
constexpr std::chrono::duration<double> kLongestCarry{0.12};

/// From the first view's eye to the second's.
glm::vec3 eye_shift(const glsl::View& from, const glsl::View& to) {
  return (to.cell - from.cell) + (to.offset - from.offset);
}

}  // namespace

bool CarriedLight::reaches(const Stage& stage) const {
  const glsl::View& view = stage.views[0];
  return !stage.lens && same_optics(camera_, stage.strips.front().camera) &&
         episode_ == stage.job.version->episode && Clock::now() - last_frame_ < kLongestCarry / 2 &&
         glm::dot(view.forward, view_.forward) > 0.97F &&
         glm::length(eye_shift(view_, view)) < size_ / 4;
}

GatheredLight CarriedLight::carry(const Stage& stage) {
  last_frame_ = Clock::now();
  progress_ = std::max(static_cast<double>(++frames_) / kCarriedFrames,
                       (last_frame_ - gathered_) / kLongestCarry);
  // From the eye space of now, to homogeneous pixels and depth as they were.
  glm::mat4 rows(view_.row_x, view_.row_y, view_.row_w, glm::vec4(view_.forward, 0));
  const glm::vec3 shift = eye_shift(view_, stage.views[0]);
  for (int row = 0; row < 4; ++row) rows[row].w += glm::dot(glm::vec3(rows[row]), shift);

  GatheredLight{surfaces_, light_}.bind();
  (fades_ ? fading_ : light_).bind(glsl::kFadingLightUnit);
  instances_.bind(glsl::kEarlierInstanceUnit);
  stage.use("lattice/carry");
  glUniform1f(1, static_cast<float>(std::min(progress_, 1.0)));
  glUniform1ui(2, instance_count_);
  glUniformMatrix4fv(3, 1, GL_FALSE, glm::value_ptr(rows));
  const GatheredLight result{stage.texture("surfaces carried to", gl::Format::rgba32ui, squares_),
                             stage.texture("light carried on", gl::Format::rgba32ui, squares_)};
  stage.run({&result.surfaces, &result.light});
  return result;
}

void CarriedLight::keep(const Stage& stage, const GatheredLight& fresh, gl::Texture* earlier,
                        double size) {
  std::swap(surfaces_, fresh.surfaces);
  std::swap(light_, fresh.light);
  fades_ = earlier != nullptr;
  if (fades_) std::swap(fading_, *earlier);
  GatheredLight{surfaces_, fades_ ? fading_ : light_}.bind();

  instance_count_ = static_cast<std::uint32_t>(stage.scene.instances().size());
  instances_.reserve(4 * sizeof(glm::vec4) * instance_count_);
  instances_.bind_image(glsl::kTargetImage);
  stage.device.programs().use({"effects/lattice/remember.comp"});
  glUniform1ui(0, instance_count_);
  gl::dispatch_groups((instance_count_ + 255) / 256);

  camera_ = stage.strips.front().camera;
  view_ = stage.views[0];
  episode_ = stage.job.version->episode;
  size_ = size;
  gathered_ = last_frame_ = Clock::now();
  frames_ = 0;
}

}  // namespace oriel
