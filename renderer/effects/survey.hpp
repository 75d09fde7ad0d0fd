#pragma once

#include "renderer/effects/stage.hpp"
#include "renderer/effects/table.hpp"

namespace oriel {

/// The texels of shaders/effects/surroundings/record.glsl. The second may be null, or both.
struct Surroundings {
  const gl::Texture* first = nullptr;
  const gl::Texture* second = nullptr;
  /// The cameras' layers are followed by those of their nearest blended surfaces, unless this is 0.
  int first_blended_layer = 0;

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

  /// Comes first. The bound surfaces are all that can shade another.
  void find_depths();

  /// A surface buffer of the nearest in each of the bound blend lists.
  const gl::Texture& find_blended();

  /// What shades some surfaces, until the next call. `shading` is the options of the shading pass.
  Surroundings look_around(const gl::Texture& surfaces, const gl::Options& shading);

  /// Keeps that beside whatever follows, if it was for `find_blended`'s. Gives their first layer.
  int keep_as_blended();

  /// Adds indirect light and reflections to the last, and with `blended_too` to those that were
  /// kept. They come from the bound surfaces, which `radiance` has shaded and with mipmaps.
  Surroundings reflect(const gl::Texture& radiance, bool blended_too);

 private:
  /// Passes take turns at these sets of textures, and their results end up in the one so named. The
  /// last holds the shade of blended surfaces until there is something for them to reflect.
  enum Set : std::uint8_t { kShaded, kReflected, kBlendedShaded };

  bool reflects() const;
  Surroundings textures(Set set, int layers = 0) const;
  /// The set that shading will read, with a second layer for each camera.
  Surroundings doubled_result() const;
  const gl::Texture& depths() const;
  void use(const std::string& name, gl::Options options) const;
  /// A layer for each camera.
  void copy(const Surroundings& from, const Surroundings& to, int first_layer) const;
  /// Runs the current pass.
  void step(Set source, Set target);
  void denoise(bool reflected, Set noisy, Set spare);

  const Stage& stage_;
  const ActiveEffects& active_;
};

}  // namespace oriel
