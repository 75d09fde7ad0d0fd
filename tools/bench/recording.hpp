#pragma once

#include "tools/bench/measure.hpp"

namespace oriel::bench {

/// Records pile_10k as fast as it can, straight to a file or through a daemon, and then seeks in
/// that file.
Result measure_recording(const Options& options, bool through_daemon);

}  // namespace oriel::bench
