#include "protocol/height_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"

namespace oriel {
namespace {

Array<std::uint32_t> grid_faces(const HeightGrid& grid) {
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
Array<float> grid_normals(const MeshData& mesh) {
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

std::string HeightGrid::text() const { return fmt::format("({}, {})", rows, columns); }

void HeightGrid::check() const {
  if (rows < 2 || columns < 2) {
    throw Error(ErrorCode::invalid_argument, "heights",
                "expected shape (rows, columns), with 2 or more of each, but got " + text());
  }
  check_limit(rows * columns, kMaxMeshFaces / 2, "heights", "heights");
}

Geometry height_map_geometry(const HeightGrid& grid, std::span<const float> z, float half_x,
                             float half_y) {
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
                .faces = grid_faces(grid),
                .uv = std::move(uv).freeze()};
  mesh.normals = grid_normals(mesh);
  return {.kind = ShapeKind::mesh, .mesh = make_mesh(std::move(mesh)), .form = Form::height_map};
}

}  // namespace oriel
