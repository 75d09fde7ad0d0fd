// Shapes that are made from arrays, and that `Node::set` changes: see docs/visuals.md.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client_cpp/shapes.hpp"
#include "protocol/camera.hpp"

namespace oriel::inline client {

// Lengths are in metres. A radius, width or size is one number, or one for each row. A row with a
// number that is NaN or infinite is not drawn.

/// Spheres: a point cloud, or particles.
struct Points : Shape {
  explicit Points(const ArrayView& xyz, const ArrayView& radius = {});
};

/// Rods with round ends.
struct Lines : Shape {
  Lines(const ArrayView& starts, const ArrayView& ends, const ArrayView& width = {});
};

/// Each tip is at origin + scale * vector. `width` is the shaft's.
struct Arrows : Shape {
  Arrows(const ArrayView& origins, const ArrayView& vectors, const ArrayView& width = {},
         double scale = 1);
};

/// A ball at each point, with an arrow for its force. `scale` is metres for each newton.
struct Contacts : Shape {
  explicit Contacts(const ArrayView& xyz, const ArrayView& forces = {}, const ArrayView& width = {},
                    double scale = 0.01);
};

struct AxesOptions {
  ArrayView wxyz;
  ArrayView xyzw;
  /// The length of each arrow.
  ArrayView size;
  ArrayView width;
};

/// Coordinate frames: a red, a green and a blue arrow along x, y and z.
struct Axes : Shape {
  explicit Axes(const ArrayView& xyz = {0, 0, 0}, const AxesOptions& options = {});
};

/// Where some bodies have been. Each `set` of `xyz` extends them, up to the last `length` moves. A
/// new episode clears them.
struct Trails : Shape {
  explicit Trails(const ArrayView& xyz, std::uint32_t length = 100, const ArrayView& width = {});
};

/// The outline of what each camera sees, as far as `depth`, with a mark above its top edge.
struct Frusta : Shape {
  explicit Frusta(std::span<const Camera> cameras, const ArrayView& depth = {},
                  const ArrayView& width = {});
};

/// A surface through `heights`, whose rows run along +Y and whose columns run along +X. It is
/// centred, and spans `size`. With the name of a colour map, it is coloured by height.
struct HeightMap : Shape {
  HeightMap(const ArrayView& heights, const std::array<double, 2>& size,
            const std::string& color_map = {});
};

/// What `Node::set` takes. A node refuses the arrays that are not for its shape, and what is left
/// out stays as it was.
struct NodeArrays {
  /// As the shapes above take them. For any other shape, `xyz` decides the number of instances.
  ArrayView xyz;
  ArrayView wxyz;
  ArrayView xyzw;
  ArrayView scales;
  ArrayView radius;
  ArrayView starts;
  ArrayView ends;
  ArrayView origins;
  ArrayView vectors;
  ArrayView forces;
  std::optional<std::vector<Camera>> cameras;
  ArrayView depth;
  ArrayView size;
  ArrayView width;
  /// Of a mesh.
  ArrayView vertices;
  /// All of a height map, or a rectangle of it that begins at `row` and `column`.
  ArrayView heights;
  std::optional<std::uint32_t> row;
  std::optional<std::uint32_t> column;
  /// Of labels.
  std::optional<std::vector<std::string>> texts;
  /// These three have a row for each point, line and so on, or one for all. A mesh also takes a
  /// scalar for each vertex.
  ArrayView colors;
  ArrayView scalars;
  ArrayView world;
};

/// The value for a style's `color_map_image`, from rows of RGB at even steps. Floats are linear,
/// and integers sRGB.
TexturePtr color_map(const ArrayView& colors);

}  // namespace oriel::inline client
