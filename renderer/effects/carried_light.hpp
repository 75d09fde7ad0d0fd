#pragma once

#include <chrono>

#include "renderer/effects/stage.hpp"

namespace oriel {

/// The textures of shaders/effects/lattice/gathered.glsl.
struct GatheredLight {
  gl::Texture& surfaces;
  gl::Texture& light;

  void bind() const {
    surfaces.bind(glsl::kFirstGatheredUnit);
    light.bind(glsl::kSecondGatheredUnit);
  }
};

/// What a live view gathered last. It serves the next few frames, in which it follows the camera
/// and the bodies, and fades in over what was gathered before.
class CarriedLight {
 public:
  explicit CarriedLight(glm::ivec2 squares) : squares_(squares) {}

  /// Whether this frame comes soon enough after the last, and shows about the same.
  bool reaches(const Stage& stage) const;

  GatheredLight carry(const Stage& stage);

  /// Whether it has faded in.
  bool is_spent() const { return progress_ >= 1; }

  /// Takes over the textures of this frame, and binds what it should show. `earlier` is what was
  /// carried into it, or null. `size` is that of what the camera looks at, in metres.
  void keep(const Stage& stage, const GatheredLight& fresh, gl::Texture* earlier, double size);

 private:
  using Clock = std::chrono::steady_clock;

  glm::ivec2 squares_;
  gl::Texture surfaces_{"carried surfaces", gl::Format::rgba32ui, squares_};
  gl::Texture light_{"carried light", gl::Format::rgba32ui, squares_};
  gl::Texture fading_{"fading light", gl::Format::rgba32ui, squares_};
  gl::Table instances_{"earlier instances", 4};
  std::uint32_t instance_count_ = 0;
  bool fades_ = false;

  // Of the frame that gathered it.
  Camera camera_;
  glsl::View view_{};
  std::uint64_t episode_ = 0;
  double size_ = 0;
  Clock::time_point gathered_;

  Clock::time_point last_frame_;
  int frames_ = 0;
  double progress_ = 0;
};

}  // namespace oriel
