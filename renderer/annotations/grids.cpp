#include "renderer/annotations/grids.hpp"

#include "protocol/style.hpp"
#include "protocol/transforms.hpp"
#include "renderer/annotations/annotated_nodes.hpp"
#include "renderer/annotations/marks.hpp"

namespace oriel {
namespace {

constexpr std::size_t kMostGrids = 16;

glsl::GridRecord record_of(const Style& style, const glm::dmat3& to_grid, const glm::dvec3& eye,
                           const Camera& camera) {
  // No pixel covers less of the plane than the one straight below the eye.
  const double pixel =
      (camera.projection == Projection::orthographic ? glm::length(to_grid[0]) : std::abs(eye.z)) /
      std::max(camera.K[0], camera.K[4]);
  double spacing = style.grid_spacing;
  while (spacing < 2 * pixel && spacing < 1e20) spacing *= 10;
  const double period = spacing * std::pow(10.0, glsl::kGridLevels);
  const glm::dmat3 rows = glm::transpose(to_grid);
  return {.row_x = rows[0],
          .eye_x = static_cast<float>(eye.x),
          .row_y = rows[1],
          .eye_y = static_cast<float>(eye.y),
          .row_z = rows[2],
          .eye_z = static_cast<float>(eye.z),
          .phase = {std::remainder(eye.x, period), std::remainder(eye.y, period)},
          .spacing = static_cast<float>(spacing),
          .half_size = style.grid_size > 0 ? style.grid_size / 2 : 1e17F,
          .finest = spacing == style.grid_spacing ? 1U : 0U};
}

}  // namespace

std::vector<glsl::GridRecord> grid_records(const SceneVersion& version,
                                           std::span<const SceneNode* const> nodes,
                                           const Camera& camera) {
  const auto& pose = camera.world_from_camera;
  const glm::dvec3 eye(pose[3], pose[7], pose[11]);
  std::vector<glsl::GridRecord> records;
  for (const SceneNode* node : nodes) {
    for (std::uint32_t i = 0; i < node->count && records.size() < kMostGrids; ++i) {
      if (!is_in_world(version, *node, i, camera.world)) continue;
      const Transform world = world_transform(version, *node, i);
      if (glm::determinant(world.linear) == 0) continue;
      const glm::dmat3 to_grid = glm::inverse(world.linear);
      glsl::GridRecord& record = records.emplace_back(
          record_of(style_of(*node), to_grid, to_grid * (eye - world.position), camera));
      record.color = display_bytes(
          annotation_color(*node, i, glm::distance(eye, world.position), glm::vec4(1)));
      record.plain = node->instances.colors.empty() ? 1 : 0;
    }
  }
  return records;
}

}  // namespace oriel
