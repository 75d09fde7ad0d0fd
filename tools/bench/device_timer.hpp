#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "client_cpp/oriel.hpp"
#include "tools/bench/measure.hpp"

namespace oriel::bench {

struct TimedPicture {
  std::string name;
  Patch settings;
  /// A live view's frame, and not a capture.
  bool live = false;
};

/// Gives a figure for each picture: the mean of the device's milliseconds from its first pass
/// until its pixels are finished, before they are read back. `pose` makes the edits of each step.
/// The passes are those of the last picture.
Result time_on_device(const Client& scene, const Camera& camera,
                      const std::function<void(std::size_t)>& pose,
                      std::span<const TimedPicture> pictures, double seconds);

}  // namespace oriel::bench
