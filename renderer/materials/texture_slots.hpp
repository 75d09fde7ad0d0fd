#pragma once

#include <array>
#include <cstdint>

#include "protocol/materials/records.hpp"
#include "schemas/material.hpp"

namespace oriel {

struct SlotKind {
  TextureSlot Material::* member;
  bool srgb;
  /// What `TextureChannel::automatic` stands for: 0 is red.
  std::uint32_t channel;
};

/// By `glsl::kBaseColorSlot` and so on.
inline constexpr std::array<SlotKind, glsl::kIridescenceThicknessSlot + 1> kSlotKinds{{
    {&Material::base_color_texture, true, 0},
    {&Material::opacity_texture, false, 0},
    {&Material::occlusion_texture, false, 0},
    {&Material::roughness_texture, false, 1},
    {&Material::metallic_texture, false, 2},
    {&Material::normal_texture, false, 0},
    {&Material::emissive_texture, true, 0},
    {&Material::specular_texture, false, 3},
    {&Material::specular_color_texture, true, 0},
    {&Material::clearcoat_texture, false, 0},
    {&Material::clearcoat_roughness_texture, false, 1},
    {&Material::clearcoat_normal_texture, false, 0},
    {&Material::sheen_color_texture, true, 0},
    {&Material::sheen_roughness_texture, false, 3},
    {&Material::transmission_texture, false, 0},
    {&Material::thickness_texture, false, 1},
    {&Material::anisotropy_texture, false, 0},
    {&Material::iridescence_texture, false, 0},
    {&Material::iridescence_thickness_texture, false, 1},
}};

}  // namespace oriel
