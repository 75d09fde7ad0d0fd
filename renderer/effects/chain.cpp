#include "renderer/effects/chain.hpp"

#include <glad/gl.h>

#include <functional>

#include "protocol/error.hpp"
#include "renderer/effects/settings_block.hpp"

namespace oriel {
namespace {

/// A view that has not been drawn for so long starts afresh.
constexpr std::chrono::minutes kLongestMemory{2};

void refuse_mismatched_channels(const ActiveEffects& active, Channels channels) {
  const Effect* mover = active.with(Effect::kMovesPixels);
  if (mover == nullptr) return;
  for (const Channel channel : {Channel::depth, Channel::id, Channel::label, Channel::normal}) {
    if (!channels.has(channel)) continue;
    throw Error(ErrorCode::invalid_argument, std::string(mover->group) + ".enabled",
                "moves the colour's pixels, so the " + std::string(to_string(channel)) +
                    " channel would not match them; capture that channel by itself, or with the "
                    "effect off. A camera's own distortion and size apply to every channel");
  }
}

glm::ivec2 size_of(const Camera& camera) { return {camera.width, camera.height}; }

}  // namespace

void EffectChain::begin(const RenderJob& job) {
  const bool shaded = job.channels.has(Channel::color) || job.channels.has(Channel::linear);
  job_ = &job;
  history_ = nullptr;
  active_ = shaded ? ActiveEffects(job.settings) : ActiveEffects();
  refuse_mismatched_channels(active_, job.channels);
  scratch_.trim();
  std::erase_if(histories_, [now = ViewHistory::Clock::now()](const auto& entry) {
    return now - entry.second.drawn > kLongestMemory;
  });
  if (active_.with(Effect::kRemembers) == nullptr && shaded) histories_.erase(job.view);
  if (active_.begin() == active_.end()) return;

  const std::vector<std::byte> block = settings_block(job.settings, job.pixel_scale);
  settings_.assign(block);
  settings_.bind_uniform(glsl::kSettingsBlock, 0, block.size());
  if (job.view == 0 || active_.with(Effect::kRemembers) == nullptr) return;
  history_ = &histories_[job.view];
  history_->advance(job);
}

glm::ivec2 EffectChain::whole_size(const Strip& strip) const {
  return size_of(job_->cameras[strip.camera_index]);
}

void EffectChain::gather(const char* label, std::span<const Strip> strips,
                         const gl::Texture& source) {
  const Strip& strip = strips.front();
  const auto layers = static_cast<int>(strips.size());
  const gl::Texture& whole =
      scratch_.get({label, source.format(), whole_size(strip)}, layers).texture;
  if (&whole == &source) return;
  glCopyImageSubData(source.id(), GL_TEXTURE_2D_ARRAY, 0, 0, strip.own_row, 0, whole.id(),
                     GL_TEXTURE_2D_ARRAY, 0, 0, strip.picture_row, 0, whole.size().x, strip.rows,
                     layers);
}

void EffectChain::keep_surfaces(std::span<const Strip> strips, const gl::Texture& surfaces) {
  if (active_.with(Effect::kReadsSurfaces) != nullptr) gather("whole surfaces", strips, surfaces);
}

gl::Texture& EffectChain::radiance_target(std::span<const Strip> strips) {
  const Scratch::Key key{"radiance", gl::Format::rgba16f, size_of(strips.front().camera)};
  return scratch_.get(key, static_cast<int>(strips.size())).texture;
}

void EffectChain::keep_radiance(std::span<const Strip> strips) {
  gather("radiance", strips, radiance_target(strips));
}

void EffectChain::filter(const ViewList& views, bool lens, gl::PassTimer& timer) {
  Stage stage{*job_,   job_->settings, views,    views.size(), lens,
              device_, screen_,        scratch_, history_};
  stage.picture = &stage.texture("radiance", gl::Format::rgba16f, stage.size());
  stage.picture->bind(glsl::kPictureUnit);
  if (active_.with(Effect::kReadsSurfaces) != nullptr) {
    stage.texture("whole surfaces", gl::Format::rgba32ui, stage.size()).bind(glsl::kSurfaceUnit);
  }
  for (const Effect* effect : active_) {
    if ((effect->traits & Effect::kFilters) == 0) continue;
    effect->passes(stage);
    timer.mark(effect->group);
  }
}

void EffectChain::finish(const ViewList& views, int cameras, gl::Texture* color,
                         gl::Texture* linear) {
  const Settings& settings = job_->settings;
  gl::Options options = active_.options(Effect::kFinishes);
  options.set("DIRT_IMAGE", settings.bloom.enabled && settings.bloom.dirt_image != nullptr)
      .set("LUT", settings.color_grade.enabled && settings.color_grade.lut != nullptr)
      .set("COLOR", color != nullptr)
      .set("LINEAR", linear != nullptr)
      .set("TONE_CURVE", settings.tone.curve)
      .set("TRANSFER", settings.tone.transfer);
  screen_.use("effects/finish.pass.glsl", options);
  if (color != nullptr && settings.debug.view == DebugView::none &&
      (settings.film_grain.enabled || settings.night_vision.enabled)) {
    glUniform1ui(1, static_cast<GLuint>(std::hash<double>()(job_->version->time)));
  }
  screen_.run(views, 0, cameras, {color, linear});
}

}  // namespace oriel
