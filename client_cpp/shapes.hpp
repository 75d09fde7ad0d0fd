#pragma once

#include <array>
#include <memory>
#include <string>

#include "client_cpp/array_view.hpp"
#include "protocol/annotation.hpp"
#include "protocol/geometry.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/value.hpp"

namespace oriel::inline client {

class Visual;

/// What each instance of a node draws, in metres. Shapes are centred, and round ones lie along Z.
/// A plain `Shape{}` draws nothing: such a node only carries children and cameras.
struct Shape {
  Geometry geometry;
  /// What a node of this shape has, unless its options say otherwise.
  std::string layer{kDefaultLayer};
  Patch style;
  /// For a shape that is made from arrays, and so decides its node's instances.
  std::shared_ptr<const Visual> visual;
  Annotation annotation = Annotation::none;
  Array<char> texts;
};

struct Box : Shape {
  /// Full extents.
  explicit Box(const std::array<double, 3>& size);
};

struct Sphere : Shape {
  explicit Sphere(double radius);
};

struct Ellipsoid : Shape {
  explicit Ellipsoid(const std::array<double, 3>& radii);
};

struct Capsule : Shape {
  /// The length leaves out the caps.
  Capsule(double radius, double length);
};

struct Cylinder : Shape {
  Cylinder(double radius, double length);
};

struct Cone : Shape {
  /// The tip is at +Z.
  Cone(double radius, double length);
};

struct Plane : Shape {
  /// It faces +Z.
  explicit Plane(const std::array<double, 2>& size);
};

/// Lays its node's material on the surfaces in a box: see docs/decals.md.
struct Decal : Shape {
  /// Full extents. The image spans X and Y, and is projected along -Z.
  explicit Decal(const std::array<double, 3>& size);
};

/// Each has a row for every vertex, or is left out.
struct MeshAttributes {
  ArrayView normals;
  ArrayView uv;
  /// Linear RGB or RGBA.
  ArrayView colors;
  /// More UV sets, for a texture slot's `uv_set`.
  ArrayView uv1;
  ArrayView uv2;
  ArrayView uv3;
  /// x, y, z, w, as in glTF.
  ArrayView tangents;
  /// A triangle has its first vertex's, which the `remap` of a node's style turns into a material.
  ArrayView material_ids;
};

/// Triangles, copied, validated and hashed once, however many nodes and scenes use them.
struct Mesh : Shape {
  /// A face is three indices, anticlockwise seen from the front.
  Mesh(const ArrayView& vertices, const ArrayView& faces, const MeshAttributes& attributes = {});
};

}  // namespace oriel::inline client
