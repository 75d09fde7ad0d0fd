#include "renderer/geometry/node_records.hpp"

#include "protocol/transforms.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/geometry/free_shapes.hpp"
#include "renderer/geometry/instance_rows.hpp"

namespace oriel {
namespace {

/// What turns the shape that fills -1 to 1 into this one.
glm::vec3 unit_scale(const Geometry& geometry) {
  const auto [x, y, z] = geometry.half_extents;
  if (geometry.kind == ShapeKind::mesh) return glm::vec3(1);
  if (geometry.kind == ShapeKind::capsule) return glm::vec3(x);
  // A plane's thickness only has to keep its axes invertible.
  return {x, y, geometry.kind == ShapeKind::plane ? std::min(x, y) : z};
}

/// How far from its centre the shape reaches along these axes; for a mesh, how far they stretch it.
float reach_of(const Geometry& geometry, const glm::mat3& axes) {
  // The Gram matrix is diagonal unless a parent's uneven scale shears the axes.
  glm::mat3 gram = glm::transpose(axes) * axes;
  // Not glm::abs, which branches on signs that are as good as random.
  for (int i = 0; i < 3; ++i)
    gram[i] = {std::abs(gram[i].x), std::abs(gram[i].y), std::abs(gram[i].z)};
  const glm::vec3 sums = gram * glm::vec3(1, 1, geometry.kind == ShapeKind::plane ? 0 : 1);
  switch (geometry.kind) {
    case ShapeKind::plane:
      return std::sqrt(sums.x + sums.y);
    case ShapeKind::box:
      return std::sqrt(sums.x + sums.y + sums.z);
    case ShapeKind::cylinder:
    case ShapeKind::cone:
      return std::sqrt(std::max(sums.x, sums.y) + sums.z);
    default:
      return std::sqrt(std::max({sums.x, sums.y, sums.z})) +
             stretch_of(geometry) * glm::length(axes[2]);
  }
}

Four row_of(const glm::vec3& first, float last) { return Four{first.x, first.y, first.z, last}; }

bool may_be_scaled(const SceneVersion& version, const SceneNode& node) {
  if (is_deep(node)) return true;
  for (const SceneNode* at = &node; at != nullptr; at = version.nodes.get(at->parent)) {
    if (!at->instances.scales.empty()) return true;
  }
  return false;
}

}  // namespace

void write_poses(const NodeRecords& records, std::uint32_t first, std::uint32_t end) {
  const SceneNode& node = records.node;
  const DeviceMesh* mesh = records.mesh;
  const glm::vec3 scale = unit_scale(node.geometry);
  const bool scaled = may_be_scaled(records.version, node);
  const float reach =
      reach_of(node.geometry, glm::mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z));
  if (mesh == nullptr && node.parent == kNoSlot && !scaled) {
    return place_free_shapes(node.instances, scale, reach, records.instances, first, end);
  }

  for (std::uint32_t i = first; i < end; ++i) {
    Transform world = world_transform(records.version, node, i);
    if (mesh != nullptr) world.position += world.linear * glm::dvec3(mesh->outline.origin);
    const CellAndOffset origin(world.position);
    const glm::mat3 axes(glm::vec3(world.linear[0]) * scale.x, glm::vec3(world.linear[1]) * scale.y,
                         glm::vec3(world.linear[2]) * scale.z);
    float radius = reach;
    std::uint32_t mirrored = 0;
    if (scaled) {
      const double volume = glm::determinant(world.linear);
      radius = reach_of(node.geometry, axes);
      if (volume == 0 || !std::isfinite(radius)) radius = -1;
      if (volume < 0) mirrored = glsl::kMirrored;
    }
    for (std::size_t at = i, piece = 0; at < records.instances.size(); at += node.count, ++piece) {
      glsl::Instance& instance = records.instances[at];
      Four sphere = row_of(origin.offset, radius);
      if (mesh != nullptr) {
        const Sphere3& own = mesh->outline.spheres[piece];
        sphere = row_of(origin.offset + axes * own.center, radius * own.radius);
      }
      write_row(instance, 0, sphere);
      for (int axis = 0; axis < 3; ++axis) {
        instance.cell[axis] = origin.cell[axis];
        write_row(instance, 2 + axis, row_of(axes[axis], origin.offset[axis]));
      }
      // Pieces may differ in their materials.
      instance.flags = (instance.flags & ~glsl::kMirrored) | mirrored;
    }
  }
}

void prefetch_for_poses(const NodeRecords& records) {
  const Instances& given = records.node.instances;
  __builtin_prefetch(&records.node.parent);
  __builtin_prefetch(&records.node.geometry.form);
  __builtin_prefetch(&given.scales);
  __builtin_prefetch(given.xyz64.empty() ? static_cast<const void*>(given.xyz.data())
                                         : given.xyz64.data());
  __builtin_prefetch(given.xyzw.data());
  if (records.mesh != nullptr) __builtin_prefetch(records.mesh->outline.spheres.data());
}

}  // namespace oriel
