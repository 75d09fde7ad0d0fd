#include <bit>

#include "protocol/color_map.hpp"
#include "protocol/style.hpp"
#include "protocol/transforms.hpp"
#include "renderer/geometry/node_records.hpp"
#include "renderer/styles/node_style.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

static_assert(static_cast<unsigned>(ShapeKind::box) == glsl::kBox &&
              static_cast<unsigned>(ShapeKind::mesh) == glsl::kMesh);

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

}  // namespace

bool same_looks(const SceneNode& a, const SceneNode& b) {
  return a.material == b.material && a.label == b.label && a.part_of_parent == b.part_of_parent &&
         same_colors(a, b);
}

bool uses_any(const SceneNode& node, const std::vector<bool>& materials) {
  const auto flagged = [&](Slot slot) { return slot < materials.size() && materials[slot]; };
  return flagged(node.material) ||
         (node.style != nullptr && std::ranges::any_of(node.style->materials(), flagged));
}

SceneFeatures write_looks(const NodeRecords& records, const MaterialTable& materials,
                          StyleTable& styles) {
  static const Material kDefaultMaterial;
  const SceneNode& node = records.node;
  const SceneNode& whole = *whole_of(records.version, node, 0).node;
  const ShapeKind kind = node.geometry.kind;
  const DeviceMesh* mesh = records.mesh;
  const Slot material_slot = drawn_material(records.version, node);
  const SceneMaterial* own = records.version.materials.get(material_slot);
  const Material& material = own != nullptr ? *own->values : kDefaultMaterial;
  const MaterialTable::Entry& entry = materials.entry(material_slot);
  const Array<float>& colors = node.instances.colors;

  const Array<float>& scalars = node.instances.scalars;
  const ScalarColors scalar_colors(node);
  const bool vertex_scalars = has_vertex_scalars(node);
  const bool terrain = own == nullptr && node.geometry.form == Form::height_map;

  DeviceStyle style = device_style(records.version, node, materials);
  const bool styled = (style.flags & glsl::kStyled) != 0;
  style.record.label = whole.label;
  if (styled) styles.set(records.slot, style.record);

  Features features = entry.features;
  const bool vertex_colors = mesh != nullptr && mesh->outline.has_colors;
  const bool patterned = vertex_colors || style.patterned || features.has(Features::kTextures) ||
                         features.has(Features::kAnisotropy);
  const bool extras = patterned && mesh != nullptr && mesh->has_extras;
  const bool pattern_has_alpha = entry.has_alpha || (mesh != nullptr && mesh->outline.has_alpha);
  const bool solid = mesh != nullptr ? mesh->outline.solid : kind != ShapeKind::plane;
  const std::uint32_t flags = static_cast<std::uint32_t>(kind) | (solid ? glsl::kSolid : 0) |
                              (material.sides == Sides::front ? glsl::kFrontOnly : 0) |
                              (patterned ? glsl::kPatterned : 0) | (extras ? glsl::kExtras : 0) |
                              (vertex_scalars ? glsl::kVertexScalars : 0);
  const bool plain = own == nullptr && colors.empty() && !vertex_colors;
  glsl::Look look{.metallic_roughness =
                      glm::packUnorm2x16({material.metallic, terrain ? 1 : material.roughness}),
                  .material = entry.texels->first(),
                  .label = styled ? records.slot : whole.label,
                  .piece = std::bit_cast<std::uint32_t>(stretch_of(node.geometry)),
                  .first_vertex = mesh != nullptr ? mesh->first_vertex : 0};

  std::uint32_t used = 0;
  for (std::uint32_t i = 0; i < node.count; ++i) {
    glm::vec4 color = plain ? kPlainColor : material.base_color;
    if (!colors.empty()) {
      const float* tint = instance_row<4>(colors, i);
      color *= glm::vec4(tint[0], tint[1], tint[2], tint[3]);
    }
    if (vertex_scalars) color = {1, 1, 1, color.a};
    if (!scalars.empty()) color = {scalar_colors.color(*instance_row<1>(scalars, i)), color.a};
    look.red_green = glm::packUnorm2x16({color.r, color.g});
    look.blue_alpha = glm::packUnorm2x16({color.b, color.a});
    look.id = whole.first_id + whole_of(records.version, node, i).index;
    const std::uint32_t all =
        style.applied_to(flags | see_through_flags(material, features.has(Features::kTransmission),
                                                   pattern_has_alpha || color.a < 1, kind));
    used |= all;
    for (std::size_t at = i, piece = 0; at < records.looks.size(); at += node.count, ++piece) {
      if (mesh != nullptr) look.piece = mesh->first_piece + piece;
      records.looks[at] = look;
      records.instances[at].flags = all | (records.instances[at].flags & glsl::kMirrored);
    }
  }
  features |= style.features;
  features.add(Features::kBlended, (used & glsl::kBlended) != 0)
      .add(Features::kMasked, (used & glsl::kMasked) != 0)
      .add(mesh != nullptr ? Features::kPatternedMeshes : Features::kPatternedShapes, patterned)
      .add(Features::kExtras, extras)
      .add(Features::kVertexScalars, vertex_scalars)
      .add(Features::kLods, mesh != nullptr && mesh->outline.has_lods && !patterned);
  return {features, (used & (glsl::kBlended | glsl::kMasked)) != 0 ? features : Features{}};
}

}  // namespace oriel
