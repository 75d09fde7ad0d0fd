#pragma once

#include <array>
#include <span>
#include <string>

#include "client_cpp/import/gltf/views.hpp"
#include "protocol/transforms.hpp"

namespace oriel::gltf {

/// For each of a mesh's four UV sets, the n of the TEXCOORD_n that a material needs in it.
using UvSets = std::array<std::optional<std::size_t>, 4>;

/// A primitive in one pose.
struct PrimitiveUse {
  std::size_t mesh = 0;
  std::size_t primitive = 0;
  UvSets uv_sets;
  std::span<const double> weights;
  /// Empty without a skin.
  std::span<const Transform> joints;
};

struct PrimitiveData {
  /// Triangles; or null.
  MeshPtr mesh;
  /// Otherwise x, y, z of each point or of both ends of each line, if any; and their colours.
  Array<float> positions;
  Array<float> colors;
  bool lines = false;
  ImportReport report;
};

/// Any thread may call it.
PrimitiveData load_primitive(const Document& document, const Views& views, const PrimitiveUse& use);

/// "meshes[2].primitives[0]"
std::string primitive_place(std::size_t mesh, std::size_t primitive);

}  // namespace oriel::gltf
