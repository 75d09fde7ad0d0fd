#include "protocol/materials/slots.hpp"

#include <array>

#include "protocol/materials/records.hpp"

namespace oriel {
namespace {

using M = Material;
constexpr std::uint32_t kGreen = 1;
constexpr std::uint32_t kBlue = 2;
constexpr std::uint32_t kAlpha = 3;

bool lit(const M& m) { return m.shading_model != ShadingModel::unlit; }
bool in_full(const M& m) { return lit(m) && m.shading_model != ShadingModel::simple; }
bool splats(const M& m) { return m.splat_texture.image != nullptr; }
bool splats_in_full(const M& m) { return splats(m) && in_full(m); }

template <auto Factor>
bool not_zero(const M& m) {
  return m.*Factor != std::remove_cvref_t<decltype(m.*Factor)>(0);
}

template <auto Factor>
bool lit_with(const M& m) {
  return lit(m) && not_zero<Factor>(m);
}

template <auto Factor>
bool in_full_with(const M& m) {
  return in_full(m) && not_zero<Factor>(m);
}

template <auto Factor>
glm::vec2 one(const M& m) {
  return {static_cast<float>(m.*Factor), 0};
}

template <auto First, auto Second>
glm::vec2 two(const M& m) {
  return {static_cast<float>(m.*First), static_cast<float>(m.*Second)};
}

glm::vec2 handedness(const M& m) {
  return {1, m.normal_convention == NormalConvention::directx ? -1 : 1};
}

template <auto Scale>
glm::vec2 slopes(const M& m) {
  return m.*Scale * handedness(m);
}

template <int Layer>
glm::vec2 layer_roughness(const M& m) {
  return {m.splat_roughness[Layer], 0};
}

constexpr auto kSlotKinds = std::to_array<SlotKind>({
    {.member = &M::height_texture,
     .shows =
         [](const M& m) { return m.shading_model != ShadingModel::simple && m.parallax_depth > 0; },
     .amounts = two<&M::parallax_depth, &M::parallax_steps>},
    {.member = &M::base_color_texture, .srgb = true, .amounts = one<&M::msdf_range>},
    {&M::opacity_texture, [](const M& m) { return m.alpha_mode != AlphaMode::opaque; }},
    {&M::blend_texture, not_zero<&M::texture_blend>, true, 0, one<&M::texture_blend>},
    {&M::orm_texture, lit, false, 0, one<&M::occlusion_strength>},
    {&M::metallic_roughness_texture, lit},
    {&M::occlusion_texture, lit_with<&M::occlusion_strength>, false, 0,
     one<&M::occlusion_strength>},
    {&M::roughness_texture, lit_with<&M::roughness>, false, kGreen},
    {&M::metallic_texture, lit_with<&M::metallic>, false, kBlue},
    {&M::emissive_texture,
     [](const M& m) { return lit_with<&M::emissive>(m) || lit_with<&M::emission_operator>(m); },
     true, 0, one<&M::emission_operator>},
    {.member = &M::lightmap_texture, .srgb = true, .amounts = one<&M::lightmap_intensity>},
    {&M::transmission_texture, lit_with<&M::transmission>},
    {&M::splat_texture},
    {&M::splat_red_texture, splats, true, 0, layer_roughness<0>},
    {&M::splat_green_texture, splats, true, 0, layer_roughness<1>},
    {&M::splat_blue_texture, splats, true, 0, layer_roughness<2>},
    {&M::detail_mask_texture,
     [](const M& m) { return m.detail_color_texture.image || m.detail_normal_texture.image; }},
    {&M::detail_color_texture, not_zero<&M::detail_strength>, true, 0,
     two<&M::detail_strength, &M::detail_blend_mode>},
    {&M::weather_mask_texture, lit_with<&M::weather_response>},
    {&M::normal_texture, in_full, false, 0, slopes<&M::normal_scale>},
    {&M::splat_red_normal_texture, splats_in_full, false, 0, slopes<&M::normal_scale>},
    {&M::splat_green_normal_texture, splats_in_full, false, 0, slopes<&M::normal_scale>},
    {&M::splat_blue_normal_texture, splats_in_full, false, 0, slopes<&M::normal_scale>},
    {&M::detail_normal_texture, in_full_with<&M::detail_strength>, false, 0,
     [](const M& m) { return slopes<&M::detail_normal_scale>(m) * m.detail_strength; }},
    {&M::bent_normal_texture, in_full, false, 0, handedness},
    {&M::clearcoat_normal_texture, in_full_with<&M::clearcoat>, false, 0,
     slopes<&M::clearcoat_normal_scale>},
    {&M::specular_texture, in_full_with<&M::specular>, false, kAlpha},
    {&M::specular_color_texture, in_full_with<&M::specular>, true},
    {&M::clearcoat_texture, in_full_with<&M::clearcoat>},
    {&M::clearcoat_roughness_texture, in_full_with<&M::clearcoat>, false, kGreen},
    {&M::sheen_color_texture, in_full_with<&M::sheen_color>, true},
    {&M::sheen_roughness_texture, in_full_with<&M::sheen_color>, false, kAlpha},
    {&M::thickness_texture, in_full_with<&M::thickness>, false, kGreen},
    {&M::refraction_texture, in_full_with<&M::refraction>},
    {&M::anisotropy_texture, in_full_with<&M::anisotropy>},
    {&M::iridescence_texture, in_full_with<&M::iridescence>},
    {&M::iridescence_thickness_texture, in_full_with<&M::iridescence>, false, kGreen},
    {&M::subsurface_texture, in_full_with<&M::subsurface>},
    {&M::transmittance_texture, in_full_with<&M::transmittance>, true},
    {&M::backlight_texture, in_full_with<&M::backlight>, true},
    {&M::rim_texture, in_full_with<&M::rim>},
});

static_assert(kSlotKinds.size() == glsl::kSlotCount &&
              kSlotKinds[glsl::kSplatSlot].member == &M::splat_texture &&
              kSlotKinds[glsl::kNormalSlot].member == &M::normal_texture &&
              kSlotKinds[glsl::kSpecularSlot].member == &M::specular_texture);

}  // namespace

std::span<const SlotKind> slot_kinds() { return kSlotKinds; }

}  // namespace oriel
