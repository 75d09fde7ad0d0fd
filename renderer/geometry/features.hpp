#pragma once

#include "renderer/gl/programs.hpp"

namespace oriel {

/// What some instances use. Shaders are built without the rest.
struct Features {
  bool blended = false;
  bool masked = false;
  bool patterned_meshes = false;
  bool patterned_shapes = false;
  bool textures = false;
  bool lods = false;

  Features& operator|=(const Features& other) {
    blended |= other.blended;
    masked |= other.masked;
    patterned_meshes |= other.patterned_meshes;
    patterned_shapes |= other.patterned_shapes;
    textures |= other.textures;
    lods |= other.lods;
    return *this;
  }

  /// For a shader that finds a surface's colour.
  void add_to(gl::Options& options) const {
    options.set("PATTERNED_MESHES", patterned_meshes)
        .set("PATTERNED_SHAPES", patterned_shapes)
        .set("TEXTURES", textures);
  }
};

}  // namespace oriel
