#pragma once

#include "tools/bench/measure.hpp"

namespace oriel::bench {

/// The device's milliseconds for pile_1k at 1920x1080, without the read-back: with no effect; and
/// what is added by each one, by all per-pixel ones together, and by the presets that have effects.
Result measure_effects(const Options& options);

/// The same for `options.robot` on a height map, with its joints swinging: a live view's frame and
/// a capture, under each preset from `balanced` up.
Result measure_robot(const Options& options);

}  // namespace oriel::bench
