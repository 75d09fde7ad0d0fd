#pragma once

#include "renderer/gl/buffer.hpp"
#include "renderer/gl/texture.hpp"

namespace oriel {

/// Keeps both forms of the table of shaders/materials/albedos.glsl bound.
class AlbedoTable {
 public:
  AlbedoTable();

 private:
  gl::Texture texture_;
  gl::Table cells_{"albedo cells", 4};
};

}  // namespace oriel
