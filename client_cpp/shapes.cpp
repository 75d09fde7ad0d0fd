#include "client_cpp/shapes.hpp"

#include <fmt/core.h>

#include "client_cpp/arrays.hpp"
#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/limits.hpp"

namespace oriel::inline client {
namespace {

// The scene checks half extents too, but could not name the argument.
float extent(double metres, const char* argument) {
  if (metres <= kMaxCoordinate && static_cast<float>(metres / 2) > 0) {
    return static_cast<float>(metres);
  }
  throw Error(ErrorCode::out_of_range, argument,
              fmt::format("must be above 0 and at most {} m, but is {}", kMaxCoordinate, metres));
}

Shape round_shape(ShapeKind kind, double radius, float half_height) {
  const float r = extent(radius, "radius");
  return {{kind, {r, r, half_height}}};
}

}  // namespace

Box::Box(const std::array<double, 3>& size) {
  geometry.kind = ShapeKind::box;
  for (int axis = 0; axis < 3; ++axis) geometry.half_extents[axis] = extent(size[axis], "size") / 2;
}

Sphere::Sphere(double radius)
    : Shape(round_shape(ShapeKind::ellipsoid, radius, extent(radius, "radius"))) {}

Ellipsoid::Ellipsoid(const std::array<double, 3>& radii) {
  geometry.kind = ShapeKind::ellipsoid;
  for (int axis = 0; axis < 3; ++axis) geometry.half_extents[axis] = extent(radii[axis], "radii");
}

Capsule::Capsule(double radius, double length)
    : Shape(round_shape(
          ShapeKind::capsule, radius,
          (length == 0 ? 0 : extent(length, "length")) / 2 + extent(radius, "radius"))) {}

Cylinder::Cylinder(double radius, double length)
    : Shape(round_shape(ShapeKind::cylinder, radius, extent(length, "length") / 2)) {}

Cone::Cone(double radius, double length)
    : Shape(round_shape(ShapeKind::cone, radius, extent(length, "length") / 2)) {}

Plane::Plane(const std::array<double, 2>& size)
    : Shape{{ShapeKind::plane, {extent(size[0], "size") / 2, extent(size[1], "size") / 2, 0}}} {}

Decal::Decal(const std::array<double, 3>& size) {
  annotation = Annotation::decal;
  style = checked(style_fields(), {{"decal_size", {size[0], size[1], size[2]}}});
}

Mesh::Mesh(const ArrayView& vertices, const ArrayView& faces, const MeshAttributes& attributes) {
  MeshData mesh;
  mesh.vertices = read_vectors(vertices, {"vertices"});
  mesh.faces = read_faces(faces, {"faces"});
  const std::size_t count = mesh.vertices.size() / 3;
  mesh.normals = read_vectors(attributes.normals, {.argument = "normals", .rows = count});
  mesh.uv = read_uv(attributes.uv, {.argument = "uv", .rows = count});
  mesh.colors = read_colors(attributes.colors, {.argument = "colors", .rows = count});
  mesh.more_uv = {read_uv(attributes.uv1, {.argument = "uv1", .rows = count}),
                  read_uv(attributes.uv2, {.argument = "uv2", .rows = count}),
                  read_uv(attributes.uv3, {.argument = "uv3", .rows = count})};
  mesh.tangents = read_tangents(attributes.tangents, {.argument = "tangents", .rows = count});
  mesh.material_ids =
      read_ids(attributes.material_ids, {.argument = "material_ids", .rows = count});
  geometry = {.kind = ShapeKind::mesh, .mesh = make_mesh(std::move(mesh))};
}

}  // namespace oriel::inline client
