#pragma once

#include <map>
#include <span>

#include "renderer/effects/motion_tables.hpp"
#include "renderer/effects/stage.hpp"
#include "renderer/effects/table.hpp"
#include "renderer/gl/pass_timer.hpp"
#include "renderer/strips.hpp"

namespace oriel {

/// Runs a job's effects. Shading hands it radiance strip by strip; it works on whole pictures,
/// since an effect may look anywhere; and it hands back strips of finished pixels.
class EffectChain {
 public:
  EffectChain(gl::Device& device, ScreenPass& screen) : device_(device), screen_(screen) {}

  /// Throws if an effect rules out one of the job's channels. The job must outlive its drawing.
  void begin(const RenderJob& job);

  const ActiveEffects& active() const { return active_; }

  /// Adds the options that the shading pass needs. A survey must be bound if it is `surveyed`.
  void add_shading_options(gl::Options& options, bool surveyed) const;

  Stage stage(const Pictures& pictures);

  /// How often each strip is drawn and shaded, and how far its samples move each time, in pixels.
  int rounds() const;
  glm::vec2 jitter(int round) const;

  /// Copies the surfaces at the strips' pixel centres, if an effect will read them.
  void keep_surfaces(std::span<const Strip> strips, const gl::Texture& surfaces);

  /// Where to shade these strips; and then, keeps what was shaded there.
  gl::Texture& radiance_target(std::span<const Strip> strips);
  void keep_radiance(const Pictures& strips, int round);

  /// Runs the effects' own passes, once all strips of these pictures are kept.
  void filter(const Pictures& pictures, gl::PassTimer& timer);

  /// Applies the per-pixel effects and the tone curve to strips whose surfaces are bound.
  void finish(const ViewList& views, int cameras, gl::Texture* color, gl::Texture* linear);

  /// Whether the job is of a live view that is still converging.
  bool unsettled() const { return history_ != nullptr && history_->unsettled; }

 private:
  glm::ivec2 whole_size(const Strip& strip) const;
  /// The whole pictures' texture of that label gets the rows that the strips contribute.
  void gather(const char* label, std::span<const Strip> strips, const gl::Texture& source);

  gl::Device& device_;
  ScreenPass& screen_;
  gl::Buffer settings_{"settings"};
  Scratch scratch_;
  MotionTables motions_;
  std::map<std::uint64_t, ViewHistory> histories_;

  // Of the current job.
  const RenderJob* job_ = nullptr;
  ActiveEffects active_;
  ViewHistory* history_ = nullptr;
};

}  // namespace oriel
