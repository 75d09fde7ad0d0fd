#pragma once

#include <vector>

#include "renderer/effects/lattice_plan.hpp"
#include "schemas/settings.hpp"

namespace oriel {

/// The table of axes in shaders/effects/lattice/trace.glsl. Half of them are spread evenly, and
/// half by the environment's brightness. `frame` is the environment's axes.
std::vector<glm::vec4> sky_axes(const Settings& settings, const glm::mat3& frame, int count);

}  // namespace oriel
