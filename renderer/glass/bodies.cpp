#include "renderer/glass/bodies.hpp"

#include <fmt/core.h>

#include <bit>
#include <optional>
#include <tuple>

#include "protocol/error.hpp"
#include "protocol/materials/material_record.hpp"
#include "protocol/text.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

/// Poses are rounded to this within their cell.
constexpr double kPoseRounding = 2e-6;

/// What a material of glass is to a ray.
struct Medium {
  /// Otherwise it is a thin sheet, and the rest means nothing.
  bool solid = false;
  std::uint32_t priority = 0;
  std::uint32_t volume_id = 0;
  float ior = 1;
  glm::vec3 absorption{0};

  bool operator==(const Medium&) const = default;
};

Medium medium_of(const Material& m) {
  return {m.thickness > 0 && m.shading_model != ShadingModel::simple,
          static_cast<std::uint32_t>(m.dielectric_priority),
          static_cast<std::uint32_t>(m.dielectric_volume_id), m.ior, record_of(m).absorption};
}

const Shell& plane_shell() {
  static const Shell shell(std::to_array<glm::vec3>(
      {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}));
  return shell;
}

FloatBounds shape_box(const Geometry& geometry) {
  const glm::vec3 half(
      1, 1, geometry.kind == ShapeKind::plane ? 0 : 1 + std::max(stretch_of(geometry), 0.0F));
  return {-half, half};
}

/// `whole` is around all pieces of the instance.
std::uint32_t solid_rank(const Medium& medium, const glsl::Instance& instance,
                         const FloatBounds& whole) {
  const glm::vec3 lengths(glm::length(instance.axis_x), glm::length(instance.axis_y),
                          glm::length(instance.axis_z));
  const auto size = std::bit_cast<std::uint32_t>(glm::length(lengths * whole.half()));
  return medium.priority << 16 | (0xffff - (size >> 15));
}

/// As `same_solid` in shaders/glass/media.glsl has it.
auto solid_key(const glsl::Body& body) {
  return std::tuple(body.volume, body.rank >> 16, body.ior, body.absorption.r, body.absorption.g,
                    body.absorption.b);
}

[[noreturn]] void refuse_solid(const SceneVersion& version, Slot node, std::string_view reason) {
  throw Error(ErrorCode::invalid_argument, "geometry_refraction",
              fmt::format("the node {} {}", in_quotes(version.nodes.get(node)->name), reason));
}

/// The bodies that are no solid by themselves, and must make one together.
struct JoinedSolid {
  Slot node = kNoSlot;
  glm::dvec3 origin{0};
  Shell shell;
};

void join_solid(JoinedSolid& solid, const PlacedBody& body, const glsl::Instance& instance) {
  const glm::dvec3 origin = origin_of(instance);
  if (solid.node == kNoSlot) solid = {body.node, origin};
  // A shape that holds a cavity needs only to be larger than that.
  Shell shape;
  shape.volume = 8.0 * body.box.high.z;
  solid.shell.add(
      body.shell != nullptr ? *body.shell : shape,
      {glm::dmat3(instance.axis_x, instance.axis_y, instance.axis_z), origin - solid.origin});
}

}  // namespace

void add_bodies(const SceneVersion& version, Slot slot, const InstanceTable& table, MeshTree* tree,
                bool all, PlacedBodies& bodies) {
  const SceneNode& node = *version.nodes.get(slot);
  const InstanceTable::Run run = table.run_of(slot);
  const DeviceMesh* mesh = table.mesh_of(slot);
  std::vector<std::optional<Medium>> piece_media(run.count / node.count);
  for (std::size_t piece = 0; piece < piece_media.size(); ++piece) {
    const Slot material = material_of_piece({version, slot, node, mesh}, piece);
    const std::uint32_t flags = table.instances()[run.first + piece * node.count].flags;
    if ((flags & glsl::kGlass) != 0)
      piece_media[piece] = medium_of(*version.materials.get(material)->values);
  }

  const FloatBounds whole = tree != nullptr ? tree->bounds() : shape_box(node.geometry);
  for (std::size_t piece = 0; piece < piece_media.size(); ++piece) {
    if (!all && !piece_media[piece]) continue;
    const Medium medium = piece_media[piece].value_or(Medium());
    PlacedBody placed{.body = {.absorption = medium.absorption, .ior = medium.ior},
                      .node = slot,
                      .glass = piece_media[piece].has_value(),
                      .has_volume_id = medium.volume_id != 0,
                      .box = whole};
    placed.leads = medium.solid && &*std::ranges::find(piece_media, medium) == &piece_media[piece];
    if (tree != nullptr) {
      placed.body.mesh_root = tree->root_of(piece);
      placed.triangles = mesh->outline.pieces[piece].lods[0].face_count[0];
      placed.box = tree->piece(piece).bounds;
    }
    if (placed.leads && tree != nullptr) {
      std::vector<bool> alike;
      for (const auto& other : piece_media) alike.push_back(other == medium);
      placed.shell = &tree->shell_of(alike);
    } else if (placed.leads && node.geometry.kind == ShapeKind::plane) {
      placed.shell = &plane_shell();
    }
    for (std::uint32_t i = 0; i < node.count; ++i) {
      const auto record = static_cast<std::uint32_t>(run.first + piece * node.count + i);
      const glsl::Instance& instance = table.instances()[record];
      if (!(instance.radius > 0)) continue;
      placed.body.record = record;
      // Instances' ids count up from 1.
      placed.body.volume = placed.has_volume_id ? ~medium.volume_id : table.looks()[record].id;
      placed.body.rank = medium.solid ? solid_rank(medium, instance, whole) : 0;
      bodies[world_of(version, node, i)].push_back(placed);
    }
  }
}

std::size_t check_solids(const SceneVersion& version, const InstanceTable& table,
                         std::span<const PlacedBody> bodies) {
  std::vector<std::uint64_t> volumes;
  std::map<std::uint32_t, const PlacedBody*> numbered;
  std::map<decltype(solid_key({})), JoinedSolid> joined;
  const auto is_part = [](const PlacedBody& body) {
    return body.shell != nullptr && !body.shell->is_solid();
  };
  for (const PlacedBody& body : bodies) {
    if (!body.leads) continue;
    volumes.push_back(std::uint64_t{body.body.volume} << 32 |
                      std::bit_cast<std::uint32_t>(body.body.ior));
    if (is_part(body)) {
      join_solid(joined[solid_key(body.body)], body, table.instances()[body.body.record]);
    }
    if (!body.has_volume_id) continue;
    const PlacedBody& first = *numbered.try_emplace(body.body.volume, &body).first->second;
    if (solid_key(first.body) == solid_key(body.body)) continue;
    refuse_solid(version, body.node,
                 fmt::format("has the dielectric_volume_id of {}, but another ior, attenuation or "
                             "dielectric_priority",
                             in_quotes(version.nodes.get(first.node)->name)));
  }
  for (const PlacedBody& body : bodies) {
    const auto found =
        body.leads && !is_part(body) ? joined.find(solid_key(body.body)) : joined.end();
    if (found != joined.end()) join_solid(found->second, body, table.instances()[body.body.record]);
  }
  for (auto& [key, solid] : joined) {
    solid.shell.stitch(kPoseRounding);
    if (solid.shell.is_solid()) continue;
    refuse_solid(version, solid.node,
                 fmt::format("is glass with a thickness, and so must be a closed solid whose faces "
                             "point outward, but it {}. A pane has a thickness of 0",
                             solid.shell.fault()));
  }
  std::ranges::sort(volumes);
  return std::unique(volumes.begin(), volumes.end()) - volumes.begin();
}

}  // namespace oriel
