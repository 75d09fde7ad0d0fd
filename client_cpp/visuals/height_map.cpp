#include "client_cpp/visuals/height_map.hpp"

#include <fmt/core.h>

#include "client_cpp/arrays.hpp"
#include "protocol/buffer.hpp"
#include "protocol/height_grid.hpp"
#include "protocol/transforms.hpp"

namespace oriel::inline client {
namespace {

/// A flat list is one row.
HeightGrid grid_of(const ArrayView& view) {
  return view.flat() ? HeightGrid{1, view.rows()} : HeightGrid{view.rows(), view.columns()};
}

/// Its first face ends on the second vertex of the second row.
HeightGrid grid_of(const SceneNode& node) {
  const MeshData& mesh = *node.geometry.mesh;
  const std::size_t columns = mesh.faces[2] - 1;
  return {mesh.vertices.size() / 3 / columns, columns};
}

}  // namespace

HeightMap::HeightMap(const ArrayView& heights, const std::array<double, 2>& size,
                     const std::string& color_map) {
  const HeightGrid grid = grid_of(heights);
  grid.check();
  const auto [half_x, half_y, half_z] = Plane(size).geometry.half_extents;
  geometry = height_map_geometry(grid, read_grid(heights).span(), half_x, half_y);
  if (!color_map.empty()) style["color_map"] = color_map;
}

void read_heights(const NodeArrays& given, const SceneNode& node, UpdateNode& update) {
  const HeightGrid whole = grid_of(node);
  const HeightGrid part = grid_of(given.heights);
  if (part.rows == 0 || part.columns == 0) return;
  const Expected expected{"heights", node.name};
  if (!given.row && !given.column && part != whole) {
    throw array_error(
        ErrorCode::invalid_argument, expected,
        fmt::format("expected shape {}, but got {}; for a part, give its row and column",
                    whole.text(), part.text()));
  }
  const HeightGrid first{given.row.value_or(0), given.column.value_or(0)};
  if (first.rows + part.rows > whole.rows || first.columns + part.columns > whole.columns) {
    throw array_error(ErrorCode::out_of_range, expected,
                      fmt::format("shape {} at {} does not fit within {}", part.text(),
                                  first.text(), whole.text()));
  }

  const Array<float> z = read_grid(given.heights);
  const Array<float>& vertices = vertices_of(node);
  Buffer<std::uint32_t> runs(2 * part.rows);
  Buffer<float> heights(z.size());
  for (std::size_t row = 0, i = 0; row < part.rows; ++row) {
    const std::size_t start = (first.rows + row) * whole.columns + first.columns;
    runs[2 * row] = start;
    runs[2 * row + 1] = part.columns;
    for (std::size_t k = 0; k < part.columns; ++k, ++i) {
      heights[i] = is_height(z[i]) ? z[i] : vertices[3 * (start + k) + 2];
    }
  }
  update.height_runs = std::move(runs).freeze();
  update.heights = std::move(heights).freeze();
}

Array<float> read_height_map_scalars(const ArrayView& scalars, const SceneNode& node) {
  const HeightGrid whole = grid_of(node);
  check_shape(scalars, whole.columns, {"scalars", node.name, whole.rows});
  return read_grid(scalars);
}

}  // namespace oriel::inline client
