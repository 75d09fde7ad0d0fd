#include "client_cpp/models/summary.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>
#include <limits>

#include "protocol/bounds.hpp"
#include "protocol/mirror.hpp"
#include "protocol/transforms.hpp"

namespace oriel::inline client {
namespace {

/// The greatest dot product of `d` with a point of the shape.
double reach(const Geometry& shape, const glm::dvec3& d) {
  const glm::dvec3 half{shape.half_extents[0], shape.half_extents[1], shape.half_extents[2]};
  const glm::dvec3 e = d * half;
  const double rim = std::hypot(e.x, e.y);
  switch (shape.kind) {
    case ShapeKind::ellipsoid:
      return glm::length(e);
    case ShapeKind::capsule:
      return half.x * glm::length(d) + std::abs(d.z) * (half.z - half.x);
    case ShapeKind::cylinder:
      return rim + std::abs(e.z);
    case ShapeKind::cone:
      return std::max(e.z, rim - e.z);
    default:
      return std::abs(e.x) + std::abs(e.y) + std::abs(e.z);
  }
}

/// Only vertices that a face uses count.
Bounds box_of(const SceneNode& node, const glm::dmat3& linear) {
  Bounds box;
  if (const MeshPtr& mesh = node.geometry.mesh) {
    const Array<float>& xyz = node.vertices.empty() ? mesh->vertices : node.vertices;
    for (const std::size_t v : mesh->faces) {
      const glm::dvec3 point = linear * glm::dvec3(xyz[3 * v], xyz[3 * v + 1], xyz[3 * v + 2]);
      box.add_point(point);
    }
    return box;
  }
  const glm::dmat3 rows = glm::transpose(linear);
  for (int axis = 0; axis < 3; ++axis) {
    box.low[axis] = -reach(node.geometry, -rows[axis]);
    box.high[axis] = reach(node.geometry, rows[axis]);
  }
  return box;
}

/// Whether a box, so moved, lies inside `outer`.
bool lies_inside(const Bounds& box, const Transform& to, const Bounds& outer) {
  const glm::dvec3 centre = to.linear * ((box.low + box.high) / 2.0) + to.position;
  glm::dvec3 half{0};
  for (int axis = 0; axis < 3; ++axis) {
    half += glm::abs(to.linear[axis]) * (box.high[axis] - box.low[axis]) / 2.0;
  }
  return glm::all(glm::greaterThanEqual(centre - half, outer.low)) &&
         glm::all(glm::lessThanEqual(centre + half, outer.high));
}

VersionPtr version_of(const Asset& asset) {
  Mirror scratch;
  for (AddNode node : asset.nodes) {
    node.material.clear();
    node.part_of_parent = false;
    scratch.edit(node);
  }
  return scratch.commit().after();
}

}  // namespace

AssetSummary summarize(const Asset& asset) { return summarize(version_of(asset)); }

AssetSummary summarize(const VersionPtr& version) {
  const LayerFilter layers = LayerFilter::for_captures();
  AssetSummary summary;
  Bounds bounds;
  version->nodes.for_each([&](Slot, const SceneNode& node) {
    if (node.geometry.kind == ShapeKind::none || !layers.shows(node.layer)) return;
    if (node.geometry.mesh) {
      summary.triangles += std::uint64_t{node.count} * (node.geometry.mesh->faces.size() / 3);
    } else {
      summary.shapes += node.count;
    }
    // Most instances of a crowd need no pass over the vertices: they are inside, or only shifted.
    glm::dmat3 linear(1.0);
    const Bounds local = box_of(node, linear);
    Bounds turned = local;
    for (std::uint32_t i = 0; i < node.count; ++i) {
      const Transform to = world_transform(*version, node, i);
      if (to.linear == glm::dmat3(0.0) || lies_inside(local, to, bounds)) continue;
      if (std::exchange(linear, to.linear) != to.linear) turned = box_of(node, linear);
      bounds.add({turned.low + to.position, turned.high + to.position});
    }
  });
  if (bounds.low.x <= bounds.high.x) {
    summary.bounds = {Point{bounds.low.x, bounds.low.y, bounds.low.z},
                      Point{bounds.high.x, bounds.high.y, bounds.high.z}};
  }
  return summary;
}

}  // namespace oriel::inline client
