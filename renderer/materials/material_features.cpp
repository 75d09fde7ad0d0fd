#include "renderer/materials/material_features.hpp"

#include "protocol/materials/draw_state.hpp"
#include "protocol/materials/material_record.hpp"
#include "protocol/materials/slots.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

Features features_of(const Material& m) {
  const auto any_map = [&](std::uint32_t first, std::uint32_t last) {
    for (; first <= last; ++first) {
      if ((m.*slot_kinds()[first].member).image != nullptr) return true;
    }
    return false;
  };
  const bool textures = any_map(0, glsl::kSlotCount - 1);
  const bool unlit = m.shading_model == ShadingModel::unlit;
  const bool simple = m.shading_model == ShadingModel::simple;
  const bool bends = m.transmission > 0 && (m.thickness > 0 || (m.roughness > 0 && m.ior > 1));
  return Features()
      .add(Features::kTextures, textures)
      .add(Features::kParallax, m.height_texture.image != nullptr)
      .add(Features::kTriplanar, textures && m.mapping != Mapping::uv)
      .add(Features::kMsdf, m.msdf && m.base_color_texture.image)
      .add(Features::kNormalMaps, any_map(glsl::kNormalSlot, glsl::kClearcoatNormalSlot))
      .add(Features::kUnlit, unlit)
      .add(Features::kSimple, simple)
      .add(Features::kFullShading, !unlit && !simple)
      .add(Features::kModes,
           m.diffuse_mode != DiffuseMode::lambert || m.specular_mode != SpecularMode::ggx)
      .add(Features::kSpecular, m.specular != 1 || m.specular_color != glm::vec3(1) ||
                                    any_map(glsl::kSpecularSlot, glsl::kSpecularColorSlot))
      .add(Features::kClearcoat, m.clearcoat > 0)
      .add(Features::kSheen, m.sheen_color != glm::vec3(0))
      .add(Features::kTransmission, m.transmission > 0 || m.refraction > 0)
      .add(Features::kRefraction, !simple && (bends || m.refraction > 0))
      .add(Features::kAnisotropy, m.anisotropy > 0)
      .add(Features::kIridescence, m.iridescence > 0)
      .add(Features::kScattering, lit_from_behind(m))
      .add(Features::kRim, m.rim > 0)
      .add(Features::kDetail, m.detail_color_texture.image || m.detail_normal_texture.image)
      .add(Features::kSplat, m.blend_texture.image || m.splat_texture.image)
      .add(Features::kBakedLight,
           m.lightmap_texture.image || m.bent_normal_texture.image || m.occlusion < 1)
      .add(Features::kFades, m.alpha_mode == AlphaMode::hash ||
                                 (m.alpha_mode == AlphaMode::mask && m.alpha_to_coverage) ||
                                 m.sides == Sides::back ||
                                 m.distance_fade != DistanceFade::disabled || m.proximity_fade > 0)
      .add(Features::kBlendModes, m.blend_mode != BlendMode::mix)
      .add(Features::kDrawOrder, has_draw_order(m))
      .add(Features::kOutlines, m.stencil_mode == StencilMode::outline)
      .add(Features::kBillboards, m.billboard != Billboard::disabled)
      .add(Features::kFinish, m.finish_roughness + m.finish_color + m.finish_bump > 0);
}

std::uint32_t instance_flags_of(const Material& m, bool has_alpha) {
  const auto flag = [](bool set, std::uint32_t bits) { return set ? bits : 0; };
  const Coverage coverage = coverage_of(m, has_alpha);
  const bool both_sides = (cuts_by_alpha(m) && m.sides != Sides::front) ||
                          (coverage.blended && m.sides == Sides::both) || m.sides == Sides::back;
  // Trees do not follow the wind, and a billboard turns to the light in a shadow map alone.
  const bool glass =
      m.transmission + m.refraction > 0 && !sways(m) && m.billboard == Billboard::disabled;
  // Only masked and blended surfaces are asked where they are, as an x-ray must be.
  return flag(coverage.masked, glsl::kMasked) | flag(coverage.blended, glsl::kBlended) |
         flag(m.stencil_mode == StencilMode::xray, glsl::kMasked | glsl::kXray) |
         flag(both_sides, glsl::kBothSides) | flag(m.sides == Sides::front, glsl::kFrontOnly) |
         flag(glass, glsl::kGlass) | flag(sways(m), glsl::kSways) |
         static_cast<unsigned>(m.billboard) << glsl::kBillboardShift;
}

}  // namespace oriel
