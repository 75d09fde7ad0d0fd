#pragma once

#include <cstdint>

#include "protocol/camera.hpp"

namespace oriel::server {

/// How one frame of a live view departs from the picture that was asked for.
struct Effort {
  /// Of the width and the height.
  double scale = 1;
  /// At least so many samples a pixel, unless the user has chosen their anti-aliasing.
  int samples = 1;
  /// The `fast` preset, unless the user has chosen one.
  bool fast = false;
  /// The colour will be encoded at half its resolution, so the device may as well halve it.
  bool halved_color = false;

  bool operator==(const Effort&) const = default;
};

/// The same field of view in fewer pixels. Unless the scale is 1, both sides are even.
Camera scaled(Camera camera, double scale);

}  // namespace oriel::server
