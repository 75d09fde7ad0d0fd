// The parts of a node, as they are stored. The bindings below stop compiling when `SceneNode` gains
// a member, which recordings must then hold too.
#pragma once

#include <tuple>

#include "protocol/scene_version.hpp"
#include "schemas/recording_generated.h"

namespace oriel::recording {

// These enums are converted by their numbers.
static_assert(int(stored::Shape::mesh) == int(ShapeKind::mesh));
static_assert(int(stored::Form::height_map) == int(Form::height_map));
static_assert(int(stored::Annotation::decal) == int(Annotation::decal));
static_assert(int(stored::Projection::fisheye) == int(Projection::fisheye));

/// What `stored::Description` holds.
inline auto description_of(const SceneNode& node) {
  const auto& [name, parent, depth, parent_instance, geometry, material, layer, label, count,
               first_id, instances, vertices, vertex_scalars, scalar_extent, diverged, jumps,
               part_of_parent, camera, own_style, style, annotation, texts, owner, serial] = node;
  const auto& [kind, half_extents, mesh, form] = geometry;
  return std::tie(serial, count, first_id, owner, parent, parent_instance, part_of_parent, kind,
                  half_extents, mesh, form, material, label, camera, annotation, layer, name);
}

/// In the order of `stored::NodeArray`.
template <class Node>
auto arrays_of(Node& node) {
  auto& [xyz, xyz64, xyzw, scales, colors, worlds, scalars] = node.instances;
  return std::tie(xyz, xyz64, xyzw, scales, colors, worlds, scalars, node.vertices,
                  node.vertex_scalars, node.diverged, node.jumps, node.texts);
}

/// Calls `visit(kind, array, other)` with each array of a node, and the same of another.
template <class Node, class Visit>
void for_each_array(Node& node, const SceneNode& other, Visit visit) {
  const auto own = arrays_of(node);
  const auto others = arrays_of(other);
  [&]<std::size_t... Kind>(std::index_sequence<Kind...>) {
    (visit(std::uint16_t{Kind}, std::get<Kind>(own), std::get<Kind>(others)), ...);
  }(std::make_index_sequence<std::size_t(stored::NodeArray::MAX) + 1>());
}

}  // namespace oriel::recording
