#include <atomic>
#include <bit>

#include "protocol/color_map.hpp"
#include "protocol/parallel.hpp"
#include "protocol/style.hpp"
#include "protocol/transforms.hpp"
#include "renderer/geometry/node_records.hpp"
#include "renderer/geometry/packed_color.hpp"
#include "renderer/styles/node_style.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

static_assert(static_cast<unsigned>(ShapeKind::box) == glsl::kBox &&
              static_cast<unsigned>(ShapeKind::mesh) == glsl::kMesh);

bool has_material_ids(const NodeRecords& records) {
  return records.mesh != nullptr && !records.mesh->outline.material_ids.empty();
}

bool stays_visible(const SceneNode& node) {
  return node.geometry.form != Form::plain && node.geometry.form != Form::height_map &&
         !style_of(node).true_size;
}

/// These pieces have one material.
SceneFeatures write_pieces(const NodeRecords& records, const MaterialTable& materials,
                           const DeviceStyle& style, std::size_t first_piece,
                           std::size_t end_piece) {
  static const Material kDefaultMaterial;
  const SceneNode& node = records.node;
  const SceneNode& whole = *whole_of(records.version, node, 0).node;
  const ShapeKind kind = node.geometry.kind;
  const DeviceMesh* mesh = records.mesh;
  const Slot material_slot = material_of_piece(records, first_piece);
  const SceneMaterial* own = records.version.materials.get(material_slot);
  const Material& material = own != nullptr ? *own->values : kDefaultMaterial;
  const MaterialTable::Entry& entry = materials.entry(material_slot);
  const Array<float>& colors = node.instances.colors;

  const bool vertex_scalars = has_vertex_scalars(node);
  const bool terrain = own == nullptr && node.geometry.form == Form::height_map;

  const bool styled = (style.flags & glsl::kStyled) != 0;
  Features features = entry.features;
  const bool vertex_colors = mesh != nullptr && mesh->outline.has_colors;
  const bool patterned = vertex_colors || style.patterned || entry.patterned;
  const bool extras = patterned && mesh != nullptr && mesh->has_extras;
  const bool pattern_has_alpha = entry.has_alpha || (mesh != nullptr && mesh->outline.has_alpha);
  const bool solid = mesh != nullptr ? mesh->outline.solid : kind != ShapeKind::plane;
  const std::uint32_t flags = static_cast<std::uint32_t>(kind) | (solid ? glsl::kSolid : 0) |
                              (stays_visible(node) ? glsl::kStaysVisible : 0) |
                              (patterned ? glsl::kPatterned : 0) | (extras ? glsl::kExtras : 0) |
                              (vertex_scalars ? glsl::kVertexScalars : 0) |
                              (terrain ? glsl::kBareTerrain : 0);
  const std::array by_alpha{style.applied_to(flags | entry.flags_on(kind, pattern_has_alpha)),
                            style.applied_to(flags | entry.flags_on(kind, true))};
  const bool plain = own == nullptr && colors.empty() && !vertex_colors;
  const glsl::Look common{.metallic_roughness = glm::packUnorm2x16(
                              {material.metallic, terrain ? 1 : material.roughness}),
                          .material = entry.texels->first(),
                          .label = styled ? records.slot : whole.label,
                          .piece = std::bit_cast<std::uint32_t>(stretch_of(node.geometry)),
                          .first_vertex = mesh != nullptr ? mesh->first_vertex : 0};

  std::atomic<std::uint32_t> used = 0;
  run_shares(node.count, kThreadShare, [&](std::size_t first, std::size_t end) {
    glsl::Look look = common;
    std::uint32_t used_here = 0;
    for (auto i = static_cast<std::uint32_t>(first); i < end; ++i) {
      glm::vec4 color = plain ? kPlainColor : material.base_color;
      if (!colors.empty()) {
        const float* tint = instance_row<4>(colors, i);
        color *= glm::vec4(tint[0], tint[1], tint[2], tint[3]);
      }
      if (vertex_scalars) color = {1, 1, 1, color.a};
      const glm::uvec2 words = packed_color(color);
      look.red_green = words.x;
      look.blue_alpha = words.y;
      look.id = whole.first_id + whole_of(records.version, node, i).index;
      const std::uint32_t all = by_alpha[color.a < 1 ? 1 : 0];
      used_here |= all;
      for (std::size_t piece = first_piece; piece < end_piece; ++piece) {
        const std::size_t at = piece * node.count + i;
        if (mesh != nullptr) look.piece = mesh->first_piece + piece;
        records.looks[at] = look;
        records.instances[at].flags = all | (records.instances[at].flags & glsl::kMirrored);
      }
    }
    used |= used_here;
  });
  features |= style.features;
  features.add(Features::kBlended, (used & (glsl::kBlended | glsl::kXray)) != 0)
      .add(Features::kMasked, (used & glsl::kMasked) != 0)
      .add(mesh != nullptr ? Features::kPatternedMeshes : Features::kPatternedShapes, patterned)
      .add(Features::kWind, (used & glsl::kSways) != 0)
      .add(Features::kExtras, extras)
      .add(Features::kVertexScalars, vertex_scalars)
      .add(Features::kLods,
           mesh != nullptr && !glsl::stays_whole(by_alpha[0]) &&
               (mesh->outline.lods >> glsl::lod_use(glsl::kOpaquePass, flags) & 1U) != 0);
  return {features, (used & (glsl::kBlended | glsl::kMasked)) != 0 ? features : Features{}};
}

}  // namespace

bool same_looks(const SceneNode& a, const SceneNode& b) {
  return a.material == b.material && a.label == b.label && a.part_of_parent == b.part_of_parent &&
         a.style == b.style && a.instances.colors.same_as(b.instances.colors) &&
         a.instances.scalars.empty() == b.instances.scalars.empty();
}

bool uses_any(const SceneNode& node, const std::vector<bool>& materials) {
  const auto flagged = [&](Slot slot) { return slot < materials.size() && materials[slot]; };
  return flagged(node.material) ||
         (node.style != nullptr && std::ranges::any_of(node.style->materials(), flagged));
}

Slot material_of_piece(const NodeRecords& records, std::size_t piece) {
  const NodeStyle* style = records.node.style.get();
  if (style != nullptr && style->material == kNoSlot && has_material_ids(records)) {
    const auto found = style->remap.find(std::to_string(records.mesh->outline.material_ids[piece]));
    if (found != style->remap.end()) return found->second;
  }
  return drawn_material(records.version, records.node);
}

SceneFeatures write_looks(const NodeRecords& records, const MaterialTable& materials,
                          StyleTable& styles) {
  DeviceStyle style = device_style(records.node, materials);
  style.record.label = whole_of(records.version, records.node, 0).node->label;
  if ((style.flags & glsl::kStyled) != 0) styles.set(records.slot, style.record);

  const std::size_t pieces = records.looks.size() / records.node.count;
  const std::size_t stride = has_material_ids(records) ? 1 : pieces;
  SceneFeatures features;
  for (std::size_t first = 0; first < pieces; first += stride) {
    features |= write_pieces(records, materials, style, first, first + stride);
  }
  write_scalars(records);
  return features;
}

void write_scalars(const NodeRecords& records) {
  const SceneNode& node = records.node;
  if (node.instances.scalars.empty()) return;
  const ScalarColors colors(node);
  const Array<float>& scalars = node.instances.scalars;
  constexpr std::size_t kBatch = 256;
  run_shares(scalars.size(), 4 * kThreadShare, [&](std::size_t first, std::size_t end) {
    std::array<glm::vec4, kBatch> batch;
    for (; first < end; first += kBatch) {
      const std::size_t count = std::min(kBatch, end - first);
      colors.colors(scalars.span().subspan(first, count), batch);
      // For each piece; or, if one scalar serves them all, for each record.
      for (std::size_t at = first; at < records.looks.size(); at += scalars.size()) {
        for (std::size_t i = 0; i < count; ++i) {
          const glm::uvec2 words = packed_color(batch[i]);
          glsl::Look& look = records.looks[at + i];
          look.red_green = words.x;
          look.blue_alpha = words.y | (look.blue_alpha & 0xffff0000U);
        }
      }
    }
  });
}

}  // namespace oriel
