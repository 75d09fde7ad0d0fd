#pragma once

#include "client_cpp/import/gltf/primitive.hpp"
#include "client_cpp/import/gltf/textures.hpp"

namespace oriel::gltf {

struct MaterialUse {
  /// -1 for glTF's default material.
  int material = -1;
  /// Points and lines have no UVs, and glTF lights them only if they have normals.
  bool textured = true;
  bool lit = true;

  auto operator<=>(const MaterialUse&) const = default;
};

/// Appends a material to the model, whose images `textures` fills in later. `unit` is the metres in
/// one of the scene's units.
UvSets append_material(Model& model, const Document& document, const MaterialUse& use,
                       Textures& textures, double unit);

}  // namespace oriel::gltf
