#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <span>

#include "schemas/material.hpp"

namespace oriel {

struct SlotKind {
  TextureSlot Material::* member;
  /// Whether its map can make a difference, given the material's other fields.
  bool (*shows)(const Material&) = [](const Material&) { return true; };
  bool srgb = false;
  /// What `TextureChannel::automatic` stands for: 0 is red.
  std::uint32_t channel = 0;
  /// For `glsl::MapRecord`.
  glm::vec2 (*amounts)(const Material&) = [](const Material&) { return glm::vec2(0); };
};

/// By `glsl::kBaseColorSlot` and so on.
std::span<const SlotKind> slot_kinds();

}  // namespace oriel
