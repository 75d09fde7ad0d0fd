#include "renderer/effects/chain.hpp"

#include <glad/gl.h>

#include <cmath>
#include <functional>
#include <numeric>

#include "protocol/error.hpp"
#include "renderer/effects/copy_rows.hpp"
#include "renderer/effects/settings_block.hpp"
#include "renderer/effects/survey.hpp"

namespace oriel {
namespace {

/// A view that has not been drawn for so long starts afresh.
constexpr std::chrono::minutes kLongestMemory{1};
/// The sample positions of temporal anti-aliasing.
constexpr int kTaaRounds = 8;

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

/// Point `index` of `count`, in pixels from the centre. No two share a row or a column.
glm::vec2 spread_in_pixel(int index, int count) {
  if (count <= static_cast<int>(glsl::kMaxSamples)) return sample_offset(index, count);
  // A lattice whose rows step by about the golden section.
  int step = static_cast<int>(std::lround(0.381966 * count));
  while (std::gcd(step, count) != 1) ++step;
  return (glm::vec2(glm::ivec2(index, index * step % count)) + 0.5F) / static_cast<float>(count) -
         0.5F;
}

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
  copy_rows(device_, source, whole, {strip.own_row, strip.picture_row, strip.rows, 0, layers});
}

void EffectChain::keep_surfaces(std::span<const Strip> strips, const gl::Texture& surfaces) {
  if (active_.with(Effect::kReadsSurfaces) != nullptr) gather("whole surfaces", strips, surfaces);
}

void EffectChain::add_shading_options(gl::Options& options, bool surveyed) const {
  options.add(active_.options(Effect::kAltersMaterials));
  options.set("SCATTERING", job_->settings.subsurface_wrap.enabled);
  if (surveyed) options.set("SURROUNDINGS", true).set("LIT", Survey::is_lit(active_));
}

Stage EffectChain::stage(const Pictures& pictures) {
  return {pictures, *job_, job_->settings, motions_, device_, screen_, scratch_, history_};
}

int EffectChain::rounds() const {
  const Settings& settings = job_->settings;
  if (settings.supersampling.enabled) return settings.supersampling.samples;
  return settings.taa.enabled && history_ == nullptr ? kTaaRounds : 1;
}

glm::vec2 EffectChain::jitter(int round) const {
  const Settings& settings = job_->settings;
  if (settings.supersampling.enabled) return spread_in_pixel(round, rounds());
  if (!settings.taa.enabled) return {};
  if (history_ != nullptr) {
    if (history_->frame_count == 0) return {};
    // Steps of three, so that any few frames in a row are spread too.
    round = static_cast<int>(3 * history_->frame_count % kTaaRounds);
  }
  return settings.taa.jitter * spread_in_pixel(round, kTaaRounds);
}

gl::Texture& EffectChain::radiance_target(std::span<const Strip> strips) {
  // With several rounds, their mean goes where one round would.
  const Scratch::Key key{"radiance", gl::Format::rgba16f, size_of(strips.front().camera),
                         rounds() > 1 ? 1U : 0U};
  return scratch_.get(key, static_cast<int>(strips.size())).texture;
}

void EffectChain::keep_radiance(const Pictures& strips, int round) {
  const Stage stage = this->stage(strips);
  const gl::Texture& radiance = stage.texture("radiance", gl::Format::rgba16f, stage.size());
  const bool last = round + 1 == rounds();
  if (rounds() > 1) {
    const auto mean = [&](int after) -> gl::Texture& {
      return stage.texture("mean radiance", gl::Format::rgba32f, stage.size(), after & 1);
    };
    radiance_target(strips.strips).bind(glsl::kPictureUnit);
    mean(round + 1).bind(glsl::kFirstInputUnit);
    stage.use("accumulate");
    glUniform1i(1, round);
    stage.run({last ? &radiance : &mean(round)});
  }
  if (last) gather("radiance", strips.strips, radiance);
}

void EffectChain::filter(const Pictures& pictures, gl::PassTimer& timer) {
  Stage stage = this->stage(pictures);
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
