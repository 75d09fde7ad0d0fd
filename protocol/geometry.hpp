#pragma once

#include <array>
#include <cstdint>

#include "protocol/resources.hpp"

namespace oriel {

enum class ShapeKind : std::uint8_t { none, box, ellipsoid, capsule, cylinder, cone, plane, mesh };

/// What a shape stands for. Points are ellipsoids. Lines are cylinders with round ends. Arrows and
/// contacts are cones on shafts, and a contact has a ball at its tail. Each stays within the bounds
/// of its kind, and keeps its proportions however it is scaled. A height map is a mesh.
enum class Form : std::uint8_t { plain, points, lines, arrows, contacts, height_map };

/// What each instance of a node draws. Shapes are centred, and round ones lie along Z, with a
/// cone's tip at +Z. A node of kind `none` draws nothing and only carries its children.
struct Geometry {
  ShapeKind kind = ShapeKind::none;
  /// Half the bounding box of any kind but a mesh. A sphere is an ellipsoid. A capsule's is
  /// (radius, radius, length / 2 + radius), and a plane's z is 0. The others are positive.
  std::array<float, 3> half_extents{};
  MeshPtr mesh;
  Form form = Form::plain;

  bool operator==(const Geometry&) const = default;
};

}  // namespace oriel
