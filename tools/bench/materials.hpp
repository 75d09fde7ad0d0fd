// The large workloads that are about materials.
#pragma once

#include "tools/bench/large.hpp"

namespace oriel::bench {

/// 500 bodies in view at 1280x720, each with a material and three maps of its own.
Advance add_textured_materials(const Client& scene, double fraction);

/// 63,000 plants in the wind at 1280x800, with new shadows at every step.
Advance add_forest(const Client& scene, double fraction);

/// The cup of examples/glass.py at 1280x720, traced with 4 samples. Its bubble rises at each step.
Advance add_glass_cup(const Client& scene, double fraction);

}  // namespace oriel::bench
