#pragma once

#include <map>
#include <string>

#include "client_cpp/povray/script.hpp"

namespace oriel::povray {

/// A material on one kind of shape.
struct Surface {
  /// A macro of red, green, blue and alpha, which gives the texture with that tint.
  std::string macro;
  /// For the object: its interior, and what clears a side that does not show. May be empty.
  std::string modifiers;
  /// Multiplies the tint's alpha.
  float alpha = 1;
  /// It ignores the tint's alpha.
  bool opaque = false;
  /// Which UVs of a mesh it reads; none if it has no image.
  std::optional<int> uv_set;

  /// `opacity` is the style's.
  std::string texture(const glm::vec4& tint, float opacity) const;
};

/// Declares each material where it is first needed.
class Surfaces {
 public:
  Surfaces(Script& script, const SceneVersion& version) : script_(script), version_(version) {}

  /// `material` may be `kNoSlot`.
  const Surface& get(Slot material, ShapeKind kind);

 private:
  Script& script_;
  const SceneVersion& version_;
  std::map<std::pair<Slot, ShapeKind>, Surface> declared_;
};

}  // namespace oriel::povray
