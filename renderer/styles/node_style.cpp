#include "renderer/styles/node_style.hpp"

#include "protocol/style.hpp"

namespace oriel {
namespace {

std::uint32_t flags_of(const NodeStyle& resolved) {
  using namespace glsl;
  const Style& style = resolved.values;
  const auto when = [](bool holds, std::uint32_t flags) { return holds ? flags : 0; };
  const bool ranged = style.visibility_range != Style().visibility_range;
  return when(style.shadows == ShadowMode::off, kShadowless) |
         when(style.shadows == ShadowMode::on, kShownFacesCast) |
         when(style.shadows == ShadowMode::only, kUnseen) |
         when(style.opacity < 1, kStyled | kBlended) |
         when(style.ghost, kStyled | kGhost | kBlended | kShadowless) |
         when(ranged, kStyled | kRanged) | when(ranged && style.visibility_fade > 0, kRangeFades) |
         when(style.wireframe == Wireframe::over, kStyled | kWiresOver) |
         when(style.wireframe == Wireframe::only, kStyled | kWiresOnly | kBlended | kShadowless) |
         when(resolved.overlay != kNoSlot && !style.exact_color, kStyled | kOverlaid) |
         when(style.environment != nullptr, kStyled) | when(!style.takes_decals, kShedsDecals) |
         when(style.exact_color, kStyled | kExactColor);
}

}  // namespace

std::uint32_t DeviceStyle::applied_to(std::uint32_t own) const {
  std::uint32_t all = own | flags;
  if ((all & glsl::kWiresOnly) != 0) {
    all &= ~glsl::kFrontOnly;
    if ((all & glsl::kKindMask) != glsl::kPlane) all |= glsl::kBothSides;
  }
  if ((all & glsl::kRangeFades) == 0) return all;
  // What is blended anyway stays so within its range.
  return (all & glsl::kBlended) != 0 ? all & ~glsl::kRangeFades : all | glsl::kBlended;
}

DeviceStyle device_style(const SceneNode& node, const MaterialTable& materials) {
  if (!node.style) return {};
  const Style& style = node.style->values;
  DeviceStyle result{.flags = flags_of(*node.style),
                     .patterned = style.wireframe != Wireframe::off,
                     .record = {.range = style.visibility_range,
                                .fade = style.visibility_fade,
                                .opacity = style.opacity,
                                .wire_color = style.wire_color,
                                .wire_width = style.wire_width}};
  if ((result.flags & glsl::kRanged) == 0) result.record.fade = 0;
  if ((result.flags & glsl::kOverlaid) != 0) {
    const MaterialTable::Entry& entry = materials.entry(node.style->overlay);
    result.record.red_green = entry.look.x;
    result.record.blue_alpha = entry.look.y;
    result.record.metallic_roughness = entry.look.z;
    result.record.material = entry.look.w;
    result.features = entry.features;
    result.features.add(Features::kOverlays, true);
    result.patterned |= entry.patterned;
  }
  result.features.add(Features::kStyles, (result.flags & glsl::kStyled) != 0)
      .add(Features::kWires, style.wireframe != Wireframe::off)
      .add(Features::kNodeEnvironments, style.environment != nullptr)
      .add(Features::kExactColors, style.exact_color);
  return result;
}

}  // namespace oriel
