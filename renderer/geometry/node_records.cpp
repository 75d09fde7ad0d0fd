#include "renderer/geometry/node_records.hpp"

#include <bit>

#include "protocol/transforms.hpp"
#include "renderer/geometry/cells.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

static_assert(static_cast<unsigned>(ShapeKind::box) == glsl::kBox &&
              static_cast<unsigned>(ShapeKind::mesh) == glsl::kMesh);

/// For a node with neither a material nor colours.
constexpr glm::vec4 kPlainColor{0.6F, 0.6F, 0.6F, 1};

/// A capsule's half length over its radius.
float stretch_of(const Geometry& geometry) {
  if (geometry.kind != ShapeKind::capsule) return 0;
  return std::max(geometry.half_extents[2] / geometry.half_extents[0] - 1, 0.0F);
}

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
  for (int i = 0; i < 3; ++i) gram[i] = glm::abs(gram[i]);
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

bool is_scaled(const SceneVersion& version, const SceneNode& node) {
  for (const SceneNode* at = &node; at != nullptr; at = version.nodes.get(at->parent)) {
    if (!at->instances.scales.empty()) return true;
  }
  return false;
}

std::uint32_t see_through_flags(const Material& material, bool transmits, bool has_alpha,
                                ShapeKind kind) {
  const bool masked = material.alpha_mode == AlphaMode::mask;
  const bool blended =
      transmits || (has_alpha && !masked && material.alpha_mode != AlphaMode::opaque);
  const bool both_sides =
      (masked && material.sides != Sides::front) || (blended && material.sides == Sides::both);
  return (masked ? glsl::kMasked : 0) | (blended ? glsl::kBlended : 0) |
         (both_sides && kind != ShapeKind::plane ? glsl::kBothSides : 0);
}

/// The node whose ids and label the pixels show.
const SceneNode& whole_of(const SceneVersion& version, const SceneNode& node) {
  const SceneNode* whole = &node;
  while (whole->part_of_parent) whole = version.nodes.get(whole->parent);
  return *whole;
}

}  // namespace

SceneFeatures write_looks(const NodeRecords& records, const MaterialTable& materials) {
  static const Material kDefaultMaterial;
  const SceneNode& node = records.node;
  const SceneNode& whole = whole_of(records.version, node);
  const ShapeKind kind = node.geometry.kind;
  const DeviceMesh* mesh = records.mesh;
  const SceneMaterial* own = records.version.materials.get(node.material);
  const Material& material = own != nullptr ? *own->values : kDefaultMaterial;
  const MaterialTable::Entry& entry = materials.entry(node.material);
  const Array<float>& colors = node.instances.colors;

  Features features = entry.features;
  const bool vertex_colors = mesh != nullptr && mesh->outline.has_colors;
  const bool patterned =
      vertex_colors || features.has(Features::kTextures) || features.has(Features::kAnisotropy);
  const bool extras = patterned && mesh != nullptr && mesh->has_extras;
  const bool pattern_has_alpha = entry.has_alpha || (mesh != nullptr && mesh->outline.has_alpha);
  const bool solid = mesh != nullptr ? mesh->outline.solid : kind != ShapeKind::plane;
  const std::uint32_t flags = static_cast<std::uint32_t>(kind) | (solid ? glsl::kSolid : 0) |
                              (material.sides == Sides::front ? glsl::kFrontOnly : 0) |
                              (patterned ? glsl::kPatterned : 0) | (extras ? glsl::kExtras : 0);
  const bool plain = own == nullptr && colors.empty() && !vertex_colors;
  glsl::Look look{.metallic_roughness = glm::packUnorm2x16({material.metallic, material.roughness}),
                  .material = entry.texels->first(),
                  .label = whole.label,
                  .piece = std::bit_cast<std::uint32_t>(stretch_of(node.geometry)),
                  .first_vertex = mesh != nullptr ? mesh->first_vertex : 0};

  std::uint32_t used = 0;
  for (std::uint32_t i = 0; i < node.count; ++i) {
    glm::vec4 color = plain ? kPlainColor : material.base_color;
    if (!colors.empty()) {
      const float* tint = instance_row<4>(colors, i);
      color *= glm::vec4(tint[0], tint[1], tint[2], tint[3]);
    }
    look.red_green = glm::packUnorm2x16({color.r, color.g});
    look.blue_alpha = glm::packUnorm2x16({color.b, color.a});
    look.id = whole.first_id + (whole.count == 1 ? 0 : i);
    const std::uint32_t all =
        flags | see_through_flags(material, features.has(Features::kTransmission),
                                  pattern_has_alpha || color.a < 1, kind);
    used |= all;
    for (std::size_t at = i, piece = 0; at < records.looks.size(); at += node.count, ++piece) {
      if (mesh != nullptr) look.piece = mesh->first_piece + piece;
      records.looks[at] = look;
      records.instances[at].flags = all | (records.instances[at].flags & glsl::kMirrored);
    }
  }
  features.add(Features::kBlended, (used & glsl::kBlended) != 0)
      .add(Features::kMasked, (used & glsl::kMasked) != 0)
      .add(mesh != nullptr ? Features::kPatternedMeshes : Features::kPatternedShapes, patterned)
      .add(Features::kExtras, extras)
      .add(Features::kLods, mesh != nullptr && mesh->outline.has_lods && !patterned);
  return {features, (used & (glsl::kBlended | glsl::kMasked)) != 0 ? features : Features{}};
}

void write_poses(const NodeRecords& records) {
  const SceneNode& node = records.node;
  const DeviceMesh* mesh = records.mesh;
  const glm::vec3 scale = unit_scale(node.geometry);
  const bool scaled = is_scaled(records.version, node);
  const float reach =
      reach_of(node.geometry, glm::mat3(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z));
  const auto place = [&](glsl::Instance& instance, const auto& linear, const glm::dvec3& position) {
    const CellAndOffset origin(position);
    instance.center = origin.offset;
    instance.radius = reach;
    instance.cell = origin.cell;
    instance.flags &= ~glsl::kMirrored;
    instance.axis_x = glm::vec3(linear[0]) * scale.x;
    instance.origin_x = origin.offset.x;
    instance.axis_y = glm::vec3(linear[1]) * scale.y;
    instance.origin_y = origin.offset.y;
    instance.axis_z = glm::vec3(linear[2]) * scale.z;
    instance.origin_z = origin.offset.z;
  };

  // Free rigid shapes are most of what moves, and single precision turns them well enough.
  if (mesh == nullptr && node.parent == kNoSlot && !scaled) {
    const Instances instances = node.instances;
    for (std::uint32_t i = 0; i < records.instances.size(); ++i) {
      place(records.instances[i], local_rotation<float>(instances, i),
            local_position(instances, i));
    }
    return;
  }

  for (std::uint32_t i = 0; i < node.count; ++i) {
    Transform world = world_transform(records.version, node, i);
    if (mesh != nullptr) world.position += world.linear * glm::dvec3(mesh->outline.origin);
    glsl::Instance whole = records.instances[i];
    place(whole, world.linear, world.position);
    const glm::mat3 axes(whole.axis_x, whole.axis_y, whole.axis_z);
    if (scaled) {
      const double volume = glm::determinant(world.linear);
      whole.radius = reach_of(node.geometry, axes);
      if (volume == 0 || !std::isfinite(whole.radius)) whole.radius = -1;
      if (volume < 0) whole.flags |= glsl::kMirrored;
    }
    for (std::size_t at = i, piece = 0; at < records.instances.size(); at += node.count, ++piece) {
      glsl::Instance& instance = records.instances[at] = whole;
      if (mesh == nullptr) continue;
      instance.center += axes * mesh->outline.spheres[piece].center;
      instance.radius *= mesh->outline.spheres[piece].radius;
    }
  }
}

}  // namespace oriel
