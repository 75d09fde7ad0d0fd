#include "client_cpp/visuals/height_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "client_cpp/arrays.hpp"
#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/transforms.hpp"

namespace oriel::inline client {
namespace {

struct HeightGrid {
  std::size_t rows = 0;
  std::size_t columns = 0;

  bool operator==(const HeightGrid&) const = default;
  std::string text() const { return fmt::format("({}, {})", rows, columns); }
};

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

bool is_height(float height) { return std::abs(height) <= kMaxCoordinate; }

Array<std::uint32_t> faces_of(const HeightGrid& grid) {
  Buffer<std::uint32_t> faces(6 * (grid.rows - 1) * (grid.columns - 1));
  std::uint32_t* out = faces.data();
  for (std::size_t row = 0; row + 1 < grid.rows; ++row) {
    for (std::size_t column = 0; column + 1 < grid.columns; ++column) {
      const std::size_t at = row * grid.columns + column;
      const std::size_t above = at + grid.columns;
      for (const std::size_t corner : {at, at + 1, above + 1, at, above + 1, above})
        *out++ = corner;
    }
  }
  return std::move(faces).freeze();
}

/// Smooth everywhere, and weighted by area, as the daemon's are once a height has changed.
Array<float> normals_of(const MeshData& mesh) {
  std::vector<glm::dvec3> sums(mesh.vertices.size() / 3);
  for (std::size_t i = 0; i < mesh.faces.size(); i += 3) {
    const auto corner = [&](std::size_t k) {
      return glm::dvec3(glm::make_vec3(&mesh.vertices[std::size_t{3} * mesh.faces[i + k]]));
    };
    const glm::dvec3 normal = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    for (std::size_t k = 0; k < 3; ++k) sums[mesh.faces[i + k]] += normal;
  }
  Buffer<float> normals(mesh.vertices.size());
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const glm::vec3 normal = sums[i].z > 0 ? glm::normalize(sums[i]) : glm::dvec3(0, 0, 1);
    std::copy_n(glm::value_ptr(normal), 3, &normals[3 * i]);
  }
  return std::move(normals).freeze();
}

}  // namespace

HeightMap::HeightMap(const ArrayView& heights, const std::array<double, 2>& size,
                     const std::string& color_map) {
  const HeightGrid grid = grid_of(heights);
  if (grid.rows < 2 || grid.columns < 2) {
    throw Error(ErrorCode::invalid_argument, "heights",
                "expected shape (rows, columns), with 2 or more of each, but got " + grid.text());
  }
  check_limit(grid.rows * grid.columns, kMaxMeshFaces / 2, "heights", "heights");
  const auto [half_x, half_y, half_z] = Plane(size).geometry.half_extents;
  const Array<float> z = read_grid(heights);
  float lowest = 2 * kMaxCoordinate;
  for (const float height : z) lowest = is_height(height) ? std::min(lowest, height) : lowest;
  if (!is_height(lowest)) lowest = 0;

  Buffer<float> vertices(3 * z.size());
  Buffer<float> uv(2 * z.size());
  for (std::size_t row = 0, i = 0; row < grid.rows; ++row) {
    for (std::size_t column = 0; column < grid.columns; ++column, ++i) {
      const double u = static_cast<double>(column) / static_cast<double>(grid.columns - 1);
      const double v = static_cast<double>(row) / static_cast<double>(grid.rows - 1);
      vertices[3 * i] = static_cast<float>((2 * u - 1) * half_x);
      vertices[3 * i + 1] = static_cast<float>((2 * v - 1) * half_y);
      vertices[3 * i + 2] = is_height(z[i]) ? z[i] : lowest;
      uv[2 * i] = static_cast<float>(u);
      uv[2 * i + 1] = static_cast<float>(1 - v);
    }
  }
  MeshData mesh{.vertices = std::move(vertices).freeze(),
                .faces = faces_of(grid),
                .uv = std::move(uv).freeze()};
  mesh.normals = normals_of(mesh);
  geometry = {
      .kind = ShapeKind::mesh, .mesh = make_mesh(std::move(mesh)), .form = Form::height_map};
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
