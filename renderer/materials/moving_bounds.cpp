#include <algorithm>
#include <numbers>

#include "protocol/materials/records.hpp"
#include "renderer/geometry/node_records.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

/// How far any wind can move the vertices of a plant up to `top`, in its own frame.
float wind_reach(const glm::vec4& plant, float top) {
  const float along = std::clamp((top - plant.x) / plant.y, 0.0F, 1.0F);
  // The lean with its sideways swing and its sinking; and flutter along all three axes.
  return plant.y * along *
         (1.15F * glsl::kMostLean * along +
          std::numbers::sqrt3_v<float> * glsl::kMostFlutter * plant.w);
}

}  // namespace

void widen_bounds(const NodeRecords& records, const MaterialTable& materials, std::uint32_t first,
                  std::uint32_t end) {
  const std::size_t count = records.node.count;
  for (std::size_t piece = 0; piece < records.instances.size() / count; ++piece) {
    const std::span<glsl::Instance> instances =
        records.instances.subspan(piece * count + first, end - first);
    glm::vec3 reach(0);  // along the axis of its growth
    if ((instances.front().flags & glsl::kSways) != 0) {
      const Sphere3& sphere = records.mesh->outline.spheres[piece];
      const Slot material = material_of_piece(records, piece);
      const auto axis =
          static_cast<int>(records.version.materials.get(material)->values->wind_axis);
      reach[axis] =
          wind_reach(materials.entry(material).plant, sphere.center[axis] + sphere.radius);
    }
    for (glsl::Instance& instance : instances) {
      if (instance.radius < 0) continue;
      instance.radius +=
          glm::length(glm::mat3(instance.axis_x, instance.axis_y, instance.axis_z) * reach);
      if ((instance.flags >> glsl::kBillboardShift & 3) == 0) continue;
      const glm::vec3 origin(instance.origin_x, instance.origin_y, instance.origin_z);
      instance.radius += glm::distance(instance.center, origin);
      instance.center = origin;
    }
  }
}

}  // namespace oriel
