#include "protocol/bodies.hpp"

#include <fmt/core.h>

#include <cmath>

#include "protocol/error.hpp"

namespace oriel {
namespace {

Bounds bounds_of(const Array<float>& vertices) {
  Bounds bounds;
  for (std::size_t i = 0; i < vertices.size(); i += 3) {
    bounds.add_point({vertices[i], vertices[i + 1], vertices[i + 2]});
  }
  return bounds;
}

/// The instance of `ancestor` that carries this one.
std::uint32_t carrier_in(const SceneVersion& version, Rider at, const SceneNode& ancestor) {
  while (at.node != &ancestor) at = at.up(version);
  return at.index;
}

}  // namespace

Rider instance_with_id(const SceneVersion& version, std::uint32_t id, const char* path) {
  for (Slot slot = 0; slot < version.nodes.capacity(); ++slot) {
    const SceneNode* node = version.nodes.get(slot);
    if (node != nullptr && id >= node->first_id && id - node->first_id < node->count) {
      return {node, id - node->first_id};
    }
  }
  throw Error(ErrorCode::unknown_name, path, fmt::format("no body has the id {}", id));
}

glm::dmat3 rotation_of(const glm::dmat3& linear) {
  const double volume = glm::dot(glm::cross(linear[0], linear[1]), linear[2]);
  if (!std::isnormal(volume)) return glm::dmat3(1.0);
  const glm::dvec3 x = glm::normalize(linear[0]);
  const glm::dvec3 z = glm::normalize(glm::cross(x, linear[1]));
  return {x, glm::cross(z, x), z};
}

Transform rigid_pose(const SceneVersion& version, const Rider& instance) {
  const Transform pose = world_transform(version, *instance.node, instance.index);
  return {rotation_of(pose.linear), pose.position};
}

bool descends_from(const SceneVersion& version, const SceneNode& node, const SceneNode& ancestor) {
  const SceneNode* at = &node;
  while (at != nullptr && at->serial > ancestor.serial) at = version.nodes.get(at->parent);
  return at == &ancestor;
}

Bounds transformed(const Bounds& bounds, const Transform& transform) {
  const glm::dvec3 centre = transform.linear * bounds.centre() + transform.position;
  glm::dvec3 half{0};
  for (int axis = 0; axis < 3; ++axis)
    half += glm::abs(transform.linear[axis]) * bounds.half()[axis];
  return {centre - half, centre + half};
}

Bounds LocalBounds::operator()(const SceneNode& node) {
  const auto& extents = node.geometry.half_extents;
  const glm::dvec3 half{extents[0], extents[1], extents[2]};
  if (node.geometry.kind != ShapeKind::mesh) return Bounds{-half, half};
  const Array<float>& vertices = vertices_of(node);
  const auto [found, is_new] = meshes_.try_emplace(vertices.data());
  if (is_new) found->second = bounds_of(vertices);
  return found->second;
}

Bounds body_bounds(const SceneVersion& version, const SceneNode& node,
                   std::optional<std::uint32_t> index, std::uint32_t world) {
  Bounds drawn;
  Bounds origins;
  LocalBounds local_bounds;
  version.nodes.for_each([&](Slot, const SceneNode& part) {
    if (!descends_from(version, part, node)) return;
    const Bounds local = local_bounds(part);
    for (std::uint32_t i = 0; i < part.count; ++i) {
      if (index) {
        if (carrier_in(version, {&part, i}, node) != *index) continue;
      } else if (const std::int32_t its = world_of(version, part, i);
                 its != kEveryWorld && its != static_cast<std::int32_t>(world)) {
        continue;
      }
      const Bounds bounds = transformed(local, world_transform(version, part, i));
      (std::isnormal(bounds.radius()) ? drawn : origins).add(bounds);
    }
  });
  return drawn.empty() ? origins : drawn;
}

}  // namespace oriel
