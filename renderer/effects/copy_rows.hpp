#pragma once

#include "renderer/gl/device.hpp"

namespace oriel {

/// Whole rows of the source's first layers.
struct RowCopy {
  int source_row = 0;
  int target_row = 0;
  int rows = 0;
  int target_layer = 0;
  int layers = 0;
};

/// Between textures of one format and width, or between the layers of one.
void copy_rows(gl::Device& device, const gl::Texture& source, const gl::Texture& target,
               const RowCopy& copy);

}  // namespace oriel
