#pragma once

#include <cstdint>
#include <vector>

#include "renderer/gl/programs.hpp"
#include "schemas/settings.hpp"

namespace oriel {

struct Stage;

/// One row of the table of effects, in table.cpp.
struct Effect {
  enum Trait : std::uint8_t {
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
  };

  /// In the settings, where its first field switches it on.
  const char* group;
  unsigned traits;
  /// Its own passes, if it has any.
  void (*passes)(Stage&) = nullptr;
};

/// The effects that some settings switch on, in the order in which they apply.
class ActiveEffects {
 public:
  ActiveEffects() = default;
  explicit ActiveEffects(const Settings& settings);

  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.end(); }

  /// The first that has one of these traits, or null.
  const Effect* with(unsigned traits) const;

  /// An option for each that has one of these traits.
  gl::Options options(unsigned traits) const;

 private:
  std::vector<const Effect*> rows_;
};

}  // namespace oriel
