// How a material's surfaces are cut, moved and laid over each other. All take one `as_drawn`.
#pragma once

#include "protocol/materials/records.hpp"
#include "schemas/material.hpp"

namespace oriel {

struct Coverage {
  /// It has holes.
  bool masked = false;
  /// It goes into the pixels' sorted lists.
  bool blended = false;
};

/// Whether its own alpha is under 1 anywhere. It reads all of the base colour's texture.
bool has_alpha(const Material& material);

Coverage coverage_of(const Material& material, bool has_alpha);

/// Whether its alpha cuts holes, where that of others blends or is ignored.
inline bool cuts_by_alpha(const Material& material) {
  return material.alpha_mode == AlphaMode::mask || material.alpha_mode == AlphaMode::hash;
}

/// Whether it shows by another rule than that the nearer surface hides the further.
bool has_draw_order(const Material& material);

inline bool sways(const Material& material) {
  return material.foliage_type != FoliageType::none && material.wind_strength > 0;
}

/// But for its next pass.
glsl::DrawRecord draw_record_of(const Material& material);

}  // namespace oriel
