#include "client_cpp/import/gltf/marks.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "client_cpp/import/point_radius.hpp"
#include "protocol/bounds.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel::gltf {
namespace {

/// As a share of the model's extent.
constexpr double kLineRadius = 0.002;

glm::dvec3 apply(const Transform& transform, const glm::dvec3& point) {
  return transform.linear * point + transform.position;
}

/// A rotation, not of unit length, that lays the Z axis along a line.
glm::vec4 rotation_along(glm::dvec3 line) {
  if (glm::length(line) == 0) return {0, 0, 0, 1};
  // A cylinder's ends are alike, so the turn need never pass 90 degrees.
  line = glm::normalize(line.z < 0 ? -line : line);
  return {-line.y, line.x, 0, 1 + line.z};
}

template <class T, int N>
void append(std::vector<T>& numbers, const glm::vec<N, T>& vector) {
  for (int i = 0; i < N; ++i) numbers.push_back(vector[i]);
}

}  // namespace

double extent_of(std::span<const Placed> primitives) {
  std::map<const PrimitiveData*, Bounds> boxes;
  Bounds all;
  for (const auto& [data, copies] : primitives) {
    const Array<float>& xyz = data->mesh ? data->mesh->vertices : data->positions;
    const auto [box, fresh] = boxes.try_emplace(data);
    for (std::size_t i = 0; fresh && i < xyz.size(); i += 3) {
      box->second.add_point(glm::make_vec3(&xyz[i]));
    }
    for (const Transform& copy : copies) {
      for (int bits = 0; bits < 8; ++bits) all.add_point(apply(copy, box->second.corner(bits)));
    }
  }
  const double extent = glm::distance(all.low, all.high);
  return extent > 0 ? extent : 1;
}

void draw_marks(ModelNode& node, const Placed& placed, double extent) {
  const PrimitiveData& data = *placed.data;
  const std::size_t ends = data.lines ? 2 : 1;
  const std::size_t vertices = data.positions.size() / 3;
  const std::size_t count = vertices / ends * placed.copies.size();
  check_limit(count, kIdBlockSize - 1, "points or lines", "");

  std::vector<double> xyz;
  std::vector<float> xyzw, scales, colors;
  for (const Transform& copy : placed.copies) {
    for (std::size_t first = 0; first < vertices; first += ends) {
      const std::size_t last = first + ends - 1;
      const glm::dvec3 from = apply(copy, glm::make_vec3(&data.positions[3 * first]));
      const glm::dvec3 to = apply(copy, glm::make_vec3(&data.positions[3 * last]));
      append(xyz, (from + to) / 2.0);
      if (!data.colors.empty()) {
        append(colors,
               (glm::make_vec4(&data.colors[4 * first]) + glm::make_vec4(&data.colors[4 * last])) /
                   2.0F);
      }
      if (!data.lines) continue;
      append(xyzw, rotation_along(to - from));
      append(scales, glm::vec3(1, 1, glm::distance(from, to) / extent));
    }
  }
  node.instance_count = static_cast<std::uint32_t>(count);
  node.instances = {.xyz64 = Array<double>(std::move(xyz)),
                    .xyzw = Array<float>(std::move(xyzw)),
                    .scales = Array<float>(std::move(scales)),
                    .colors = Array<float>(std::move(colors))};

  const float radius = data.lines ? static_cast<float>(kLineRadius * extent)
                                  : point_radius(node.instances.xyz64.span(), extent);
  node.geometry = {data.lines ? ShapeKind::cylinder : ShapeKind::ellipsoid,
                   {radius, radius, data.lines ? static_cast<float>(extent / 2) : radius}};
}

}  // namespace oriel::gltf
