#pragma once

#include <cstddef>
#include <vector>

#include "renderer/renderer.hpp"

namespace oriel {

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
};

/// Cuts a job into groups that are each drawn in one go. A group's strips have one size and one
/// lens, and are few enough for every device's limits. How a camera is cut depends on nothing but
/// itself and the settings.
std::vector<std::vector<Strip>> group_strips(const RenderJob& job);

}  // namespace oriel
