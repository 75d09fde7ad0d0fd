#pragma once

#include "renderer/geometry/features.hpp"

namespace oriel {

struct Material;

/// What shaders need for a material `as_drawn`.
Features features_of(const Material& material);

}  // namespace oriel
