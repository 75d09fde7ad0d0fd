#pragma once

#include "tools/bench/measure.hpp"

namespace oriel::bench {

/// The device's milliseconds for pile_1k at 1920x1080, without the read-back: with no effect, what
/// each one adds, what all per-pixel ones add together, and under the presets that have effects.
Result measure_effects(const Options& options);

}  // namespace oriel::bench
