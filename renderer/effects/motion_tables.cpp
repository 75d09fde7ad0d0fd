#include "renderer/effects/motion_tables.hpp"

#include <array>
#include <glm/gtc/type_ptr.hpp>

#include "protocol/motion.hpp"
#include "renderer/effects/stage.hpp"
#include "renderer/geometry/instance_table.hpp"

namespace oriel {
namespace {

using Motion = std::array<glm::vec4, 3>;

struct InstanceMotion {
  Motion motion{};
  std::uint32_t is_new = 0;
  std::uint32_t vertex_places = 0;
  std::uint32_t first_link = 0;
  std::uint32_t first_step = 0;
};

Motion motion_of(const glm::dmat3& linear, const glm::dvec3& origin_step) {
  const glm::dmat3 rows = glm::transpose(linear - glm::dmat3(1));
  return {glm::vec4(rows[0], origin_step.x), glm::vec4(rows[1], origin_step.y),
          glm::vec4(rows[2], origin_step.z)};
}

glm::dmat4 pose_of(const Camera& camera) {
  return glm::transpose(glm::make_mat4(camera.world_from_camera.data()));
}

/// Appends the steps of a node's vertices, if they have moved.
InstanceMotion add_vertex_steps(const SceneNode* earlier, const SceneNode& now,
                                const DeviceMesh* mesh, std::vector<float>& steps) {
  if (mesh == nullptr || mesh->rest == nullptr || earlier == nullptr ||
      earlier->geometry.mesh != now.geometry.mesh || earlier->vertices.same_as(now.vertices)) {
    return {};
  }
  const auto first = static_cast<std::uint32_t>(steps.size() / 3);
  const Array<float>& from = vertices_of(now);
  const Array<float>& to = vertices_of(*earlier);
  for (std::size_t i = 0; i < from.size(); ++i) steps.push_back(to[i] - from[i]);
  return {{}, 0, mesh->has_extras ? 2U : 1U, mesh->first_link, first};
}

}  // namespace

void MotionTables::describe(const SceneVersion& earlier, const SceneVersion& now,
                            const InstanceTable& scene) {
  std::vector<Slot> moved;
  std::size_t end = 0;
  now.nodes.for_each([&](Slot slot, const SceneNode&) {
    const auto [first, count] = scene.run_of(slot);
    if (count == 0 || !may_have_moved(earlier, now, slot)) return;
    moved.push_back(slot);
    end = std::max<std::size_t>(end, first + count);
  });
  instances_.reserve(end * sizeof(InstanceMotion));
  instances_.buffer().fill(0, 0, instances_.buffer().size());

  std::vector<float> steps;
  std::vector<InstanceMotion> records;
  for (const Slot slot : moved) {
    const SceneNode& node = *now.nodes.get(slot);
    const auto [first, count] = scene.run_of(slot);
    records.assign(count,
                   add_vertex_steps(earlier.nodes.get(slot), node, scene.mesh_of(slot), steps));
    for (std::uint32_t index = 0; index < node.count; ++index) {
      const std::optional<Transform> back = earlier_from_now(earlier, now, slot, index);
      for (std::uint32_t record = index; record < count; record += node.count) {
        records[record].is_new = back ? 0 : 1;
        if (!back) continue;
        const glm::dvec3 origin = origin_of(scene.instances()[first + record]);
        records[record].motion =
            motion_of(back->linear, back->linear * origin + back->position - origin);
      }
    }
    instances_.buffer().write(first, records);
  }
  vertices_.assign(steps);
}

void MotionTables::describe(std::span<const Camera> earlier, std::span<const Camera> now) {
  std::vector<Motion> motions(now.size());
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (earlier[i].world_from_camera == now[i].world_from_camera) continue;
    const glm::dmat4 was = pose_of(earlier[i]);
    const glm::dmat4 is = pose_of(now[i]);
    const glm::dmat3 turn = glm::dmat3(is) * glm::transpose(glm::dmat3(was));
    motions[i] = motion_of(turn, turn * glm::dvec3(is[3] - was[3]));
  }
  cameras_.assign(motions);
}

void MotionTables::bind() const {
  cameras_.bind(glsl::kCameraMotionUnit);
  instances_.bind(glsl::kInstanceMotionUnit);
  vertices_.bind(glsl::kVertexMotionUnit);
}

}  // namespace oriel
