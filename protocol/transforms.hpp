#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <glm/mat3x3.hpp>
#include <glm/vec3.hpp>

#include "protocol/scene_version.hpp"

namespace oriel {

/// point' = linear * point + position
struct Transform {
  glm::dmat3 linear{1.0};
  glm::dvec3 position{0.0};
};

inline Transform operator*(const Transform& outer, const Transform& inner) {
  return {outer.linear * inner.linear, outer.linear * inner.position + outer.position};
}

/// Instance `index`'s row of an array of `Instances` that is not empty.
template <std::size_t Width, class T>
const T* instance_row(const Array<T>& array, std::uint32_t index) {
  return array.data() + (array.size() == Width ? 0 : Width * index);
}

inline glm::dvec3 local_position(const Instances& instances, std::uint32_t index) {
  if (!instances.xyz64.empty()) {
    const double* p = instance_row<3>(instances.xyz64, index);
    return {p[0], p[1], p[2]};
  }
  if (instances.xyz.empty()) return glm::dvec3(0);
  const float* p = instance_row<3>(instances.xyz, index);
  return {p[0], p[1], p[2]};
}

/// As x, y, z and w, of any length.
inline const float* local_quaternion(const Instances& instances, std::uint32_t index) {
  static constexpr std::array<float, 4> kNone{0, 0, 0, 1};
  return instances.xyzw.empty() ? kNone.data() : instance_row<4>(instances.xyzw, index);
}

/// `Real` may be a vector, for several rotations at once.
template <class Real>
std::array<std::array<Real, 3>, 3> rotation_columns(const std::array<Real, 4>& quaternion) {
  const auto [x, y, z, w] = quaternion;
  const Real s = 2 / (x * x + y * y + z * z + w * w);
  return {{{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
           {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
           {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}}};
}

inline glm::dmat3 local_rotation(const Instances& instances, std::uint32_t index) {
  const float* q = local_quaternion(instances, index);
  return std::bit_cast<glm::dmat3>(rotation_columns<double>({q[0], q[1], q[2], q[3]}));
}

/// From one instance's frame to its parent's: scale, then rotation, then position.
inline Transform local_transform(const Instances& instances, std::uint32_t index) {
  Transform result{local_rotation(instances, index), local_position(instances, index)};
  if (!instances.scales.empty()) {
    const float* scale = instance_row<3>(instances.scales, index);
    for (int axis = 0; axis < 3; ++axis) result.linear[axis] *= double{scale[axis]};
  }
  return result;
}

/// The instance of `parent` that carries one of `node`'s.
inline std::uint32_t parent_row(const SceneNode& node, const SceneNode& parent,
                                std::uint32_t index) {
  return node.parent_instance.value_or(parent.count == 1 ? 0 : index);
}

/// One instance of a node. `up` leads to the one that carries it, and past the root to no node.
struct Rider {
  const SceneNode* node;
  std::uint32_t index;

  Rider up(const SceneVersion& version) const {
    const SceneNode* parent = version.nodes.get(node->parent);
    return {parent, parent != nullptr ? parent_row(*node, *parent, index) : 0};
  }
};

inline bool is_landing(const SceneNode& node) { return node.depth % kLevelsBetweenLandings == 0; }

/// Whether it lies under a landing, so that a walk to the root would be long.
inline bool is_deep(const SceneNode& node) { return node.depth > kLevelsBetweenLandings; }

/// What `world_transform` and `world_of` give for an instance of a landing.
struct Landing {
  Transform to_world;
  std::int32_t world;
};

/// Worked out once for a version, by whichever thread asks first.
const Landing& landing_of(const SceneVersion& version, const Rider& instance);

/// From one instance's frame to the world's.
inline Transform world_transform(const SceneVersion& version, const SceneNode& node,
                                 std::uint32_t index) {
  Transform result = local_transform(node.instances, index);
  for (Rider at = Rider{&node, index}.up(version); at.node != nullptr; at = at.up(version)) {
    if (is_landing(*at.node)) return landing_of(version, at).to_world * result;
    result = local_transform(at.node->instances, at.index) * result;
  }
  return result;
}

/// The world that an instance is in: its own, or else that of the nearest ancestor that has one.
inline std::int32_t world_of(const SceneVersion& version, const SceneNode& node,
                             std::uint32_t index) {
  for (Rider at{&node, index}; at.node != nullptr; at = at.up(version)) {
    if (at.node != &node && is_landing(*at.node)) return landing_of(version, at).world;
    if (at.node->instances.worlds.empty()) continue;
    const std::int32_t world = *instance_row<1>(at.node->instances.worlds, at.index);
    if (world != kEveryWorld) return world;
  }
  return kEveryWorld;
}

/// The instance whose id and label the pixels of this one show.
inline Rider whole_of(const SceneVersion& version, const SceneNode& node, std::uint32_t index) {
  Rider at{&node, index};
  while (at.node->part_of_parent) at = at.up(version);
  return at;
}

/// Of a node with a mesh: x, y, z for each vertex, where they are now.
inline const Array<float>& vertices_of(const SceneNode& node) {
  return node.vertices.empty() ? node.geometry.mesh->vertices : node.vertices;
}

}  // namespace oriel
