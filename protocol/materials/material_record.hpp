#pragma once

#include "protocol/materials/records.hpp"
#include "schemas/material.hpp"

namespace oriel {

/// With its shading model spelt out as modes, and without the layers that the model leaves out or
/// the maps that could not show.
Material as_drawn(Material material);

/// These take a material `as_drawn`.
/// Whether light from behind shows on it.
bool lit_from_behind(const Material& material);
/// But for the counts of its maps.
glsl::MaterialRecord record_of(const Material& material);

inline glm::vec2 direction_at(float degrees) {
  return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))};
}

}  // namespace oriel
