// Images on surfaces. POV-Ray cannot multiply pigments, and lays images on shapes in other ways
// than Oriel, so each is read through functions of the point.
#pragma once

#include <string>

#include "client_cpp/povray/script.hpp"
#include "schemas/material.hpp"

namespace oriel::povray {

/// Declares patterns for a slot's red, green and blue on one kind of shape, which fills the cube
/// from -1 to 1. Gives the start of their names.
std::string declare_channels(Script& script, const TextureSlot& slot, ShapeKind kind);

/// Declares a pattern that is 1 where the material's images leave it whole and 0 in its holes, and
/// gives its name. Empty if it has no such image.
std::string declare_coverage(Script& script, const Material& material, ShapeKind kind);

/// Each member is an expression in POV-Ray's language.
struct Pigment {
  /// From the functions above, or empty.
  std::string channels;
  std::string coverage;
  std::array<std::string, 3> rgb;
  std::string filter = "0";
  std::string alpha = "A";

  std::string text(ShapeKind kind) const;
};

/// The mean of what a slot for one number reads; 1 without an image.
float mean_of(const TextureSlot& slot, int usual_channel);

}  // namespace oriel::povray
