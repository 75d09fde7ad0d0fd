#pragma once

#include "protocol/value.hpp"

namespace oriel {

struct Material;

/// Whether a material's layer sets any of the fields "povray.*".
bool has_povray_description(const Patch& layer);

/// Sets the fields that are drawn from the description. docs/povray.md gives the rules.
void take_nearest_look(Material& material);

}  // namespace oriel
