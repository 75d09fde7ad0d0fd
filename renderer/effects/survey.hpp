#pragma once

#include "renderer/effects/stage.hpp"
#include "renderer/effects/table.hpp"

namespace oriel {

/// The texels of shaders/effects/surroundings/record.glsl. The second may be null, or both.
struct Surroundings {
  const gl::Texture* first = nullptr;
  const gl::Texture* second = nullptr;

  /// For the shading pass.
  void bind() const {
    if (first != nullptr) first->bind_image(glsl::kFirstSurroundingsImage);
    if (second != nullptr) second->bind_image(glsl::kSecondSurroundingsImage);
  }
};

/// Works out the surroundings of the surfaces that a stage's views see, which must be bound.
class Survey {
 public:
  Survey(const Stage& stage, const ActiveEffects& active) : stage_(stage), active_(active) {}

  /// Whether surroundings hold light, beside shares of it.
  static bool is_lit(const ActiveEffects& active) {
    return active.with(Effect::kReflects | Effect::kUsesLattice) != nullptr;
  }

  /// What shades the surfaces of some cameras. `shading` is the options of the shading pass.
  void look_around(int first_camera, int end_camera, const gl::Options& shading);

  /// Once all cameras have been seen to.
  Surroundings smooth();

  /// Adds indirect light and reflections to that, from the same surfaces, shaded and with mipmaps.
  Surroundings reflect(const gl::Texture& radiance);

 private:
  /// Passes take turns at two sets. Shade ends up in the first, and reflections in the second.
  Surroundings textures(unsigned turn) const;
  const gl::Texture& depths() const;
  void use(const std::string& name, gl::Options options) const;
  /// Runs the current pass from that set to the other.
  void step(unsigned turn);
  void denoise(bool reflected);

  const Stage& stage_;
  const ActiveEffects& active_;
};

}  // namespace oriel
