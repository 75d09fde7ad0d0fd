#pragma once

#include <cstddef>
#include <vector>

#include "renderer/renderer.hpp"

namespace oriel {

/// In one group. At eight bytes each, with room for the buffer's growth, they fit the storage block
/// of 128 MiB that OpenGL promises.
inline constexpr std::size_t kMostSamples = 11'000'000;

/// Rows of one camera's picture. All but very large pictures are one strip.
struct Strip {
  /// In the job.
  std::size_t camera_index = 0;
  /// Sees just this strip, and any rows around it that an effect reads.
  Camera camera;
  /// The rows that it contributes: where they start in the picture and in the strip.
  int picture_row = 0;
  int own_row = 0;
  int rows = 0;

  /// Where its camera's first row is in the picture.
  int top() const { return picture_row - own_row; }
};

/// Cuts a job into groups that are each drawn in one go. A group's strips have one size and one
/// lens, and are few enough for every device's limits. How a camera is cut depends on nothing but
/// itself and the settings. If it is cut, each strip is a group, and they follow one another.
std::vector<std::vector<Strip>> group_strips(const RenderJob& job);

}  // namespace oriel
