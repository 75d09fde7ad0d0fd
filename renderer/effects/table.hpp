#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/gl/programs.hpp"
#include "schemas/settings.hpp"

namespace oriel {

struct Stage;

/// One row of the table of effects, in table.cpp.
struct Effect {
  enum Trait : std::uint16_t {
    /// Has a function in finish.pass.glsl, under an option that is its group in capitals.
    kFinishes = 1,
    /// Its passes change or read the picture's radiance.
    kFilters = 2,
    /// Its passes read the surface at each pixel's centre.
    kReadsSurfaces = 4,
    /// Depth, id, label and normal would no longer match the colour.
    kMovesPixels = 8,
    /// A live view's frame depends on its earlier ones.
    kRemembers = 16,
    /// Its passes need to know each pixel's triangle, to follow moving vertices.
    kFollowsMotion = 32,
    /// It moves the samples within their pixels.
    kJitters = 64,
    /// These have a function, and an option likewise, in surface_detail.glsl, in the survey of
    /// surroundings, and in the pass that follows it once the picture has been shaded.
    kAltersMaterials = 128,
    kShades = 256,
    kReflects = 512,
    kUsesLattice = 1024,
    /// It has a function in shaders/weather/deposits.glsl, and an option likewise.
    kSettles = 1 << 12,
    /// Its particles are drawn before shading, which lays them over the picture.
    kFalls = 1 << 13,
  };

  /// In the settings, where its first field switches it on.
  const char* group;
  unsigned traits;
  /// Its own passes, if it has any.
  void (*passes)(Stage&) = nullptr;
};

std::span<const Effect> all_effects();

/// The effects that some settings switch on, in the order in which they apply.
class ActiveEffects {
 public:
  ActiveEffects() = default;
  explicit ActiveEffects(const Settings& settings);

  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

  /// The first that has one of these traits, or null.
  const Effect* with(unsigned traits) const;

  /// Whether surfaces must be surveyed before they are shaded.
  bool needs_survey() const { return with(Effect::kShades | Effect::kReflects) != nullptr; }

  /// Whether shading leaves radiance for later passes, and not finished pixels.
  bool needs_radiance() const {
    return with(Effect::kFilters | Effect::kFinishes | Effect::kJitters) != nullptr;
  }

  /// An option for each that has one of these traits.
  gl::Options options(unsigned traits) const;

 private:
  std::vector<const Effect*> rows_;
};

}  // namespace oriel
