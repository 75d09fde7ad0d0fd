#include "renderer/materials/material_table.hpp"

#include <algorithm>

#include "protocol/materials/material_record.hpp"
#include "protocol/materials/slots.hpp"
#include "renderer/materials/material_features.hpp"

namespace oriel {
namespace {

bool is_distance_field(const Material& material, std::uint32_t number) {
  return material.msdf && number == glsl::kBaseColorSlot;
}

TextureUse use_of(const Material& material, std::uint32_t number) {
  if (!slot_kinds()[number].srgb || is_distance_field(material, number)) return TextureUse::data;
  const bool alpha_weighs =
      (number == glsl::kBaseColorSlot && material.alpha_mode != AlphaMode::opaque) ||
      number == glsl::kBlendSlot || number == glsl::kDetailColorSlot;
  return alpha_weighs ? TextureUse::cutout : TextureUse::color;
}

glsl::MapRecord map_of(const Material& material, std::uint32_t number,
                       const DeviceTexture& texture) {
  const SlotKind& kind = slot_kinds()[number];
  const TextureSlot& slot = material.*kind.member;
  const bool keeps_uvs = number == glsl::kSplatSlot || number == glsl::kLightmapSlot;
  const unsigned channel = slot.channel == TextureChannel::automatic
                               ? kind.channel
                               : static_cast<unsigned>(slot.channel) - 1;
  const auto flag = [](bool set, std::uint32_t bit) { return set ? bit : 0; };
  // v runs down the image, so anticlockwise takes u toward -v.
  const glm::vec2 turn = direction_at(slot.rotation);
  return {.first_texel = texture.first_texel(),
          .size = slot.image->width | slot.image->height << 16,
          .slot = number,
          .flags = static_cast<unsigned>(slot.wrap_u) | static_cast<unsigned>(slot.wrap_v) << 2 |
                   flag(slot.filter == TextureFilter::nearest, glsl::kNearest) |
                   flag(use_of(material, number) != TextureUse::data, glsl::kSrgb) |
                   flag(!slot.mipmaps, glsl::kNoMipmaps) |
                   flag(!slot.anisotropic, glsl::kIsotropic) |
                   flag(material.mapping != Mapping::uv && !keeps_uvs, glsl::kTriplanar) |
                   flag(is_distance_field(material, number), glsl::kDistanceField) |
                   static_cast<unsigned>(slot.uv_set) << glsl::kUvSetShift |
                   channel << glsl::kChannelShift,
          .u_axis = glm::vec2(turn.x, -turn.y) * slot.scale.x,
          .v_axis = glm::vec2(turn.y, turn.x) * slot.scale.y,
          .offset = slot.offset,
          .amounts = kind.amounts(material)};
}

bool same_fetch(const glsl::MapRecord& a, const glsl::MapRecord& b) {
  // These are read more than once, or not always, or are changed as they are read.
  const auto is_special = [](std::uint32_t slot) {
    return slot == glsl::kHeightSlot || glsl::holds_normals(slot) ||
           slot - glsl::kSplatColorSlot < 3;
  };
  constexpr std::uint32_t kNotOfTheFetch = glsl::kSameAsLast | 3U << glsl::kChannelShift;
  return !is_special(a.slot) && !is_special(b.slot) && a.first_texel == b.first_texel &&
         ((a.flags ^ b.flags) & ~kNotOfTheFetch) == 0 && a.u_axis == b.u_axis &&
         a.v_axis == b.v_axis && a.offset == b.offset;
}

}  // namespace

bool MaterialTable::request(const Material& given, TextureStore& textures) {
  const Material material = as_drawn(given);
  bool ready = true;
  for (std::uint32_t number = 0; number < glsl::kSlotCount; ++number) {
    if (const TexturePtr& image = (material.*slot_kinds()[number].member).image)
      ready &= textures.request(image, use_of(material, number));
  }
  return ready;
}

void MaterialTable::update(const SceneVersion& before, const SceneVersion& now,
                           TextureStore& textures) {
  if (entries_.empty()) entries_.push_back(upload({}, textures));
  entries_.resize(std::max<std::size_t>(entries_.size(), now.materials.capacity() + 1));
  now.materials.for_each_change(before.materials, [&](Slot slot, auto*, const SceneMaterial* item) {
    entries_[slot + 1] = item != nullptr ? upload(*item->values, textures) : Entry{};
  });
}

MaterialTable::Entry MaterialTable::upload(const Material& given, TextureStore& textures) {
  const Material material = as_drawn(given);
  Entry entry{.features = features_of(material)};
  glsl::MaterialRecord record = record_of(material);
  std::vector<glsl::MapRecord> maps;
  for (std::uint32_t number = 0; number < glsl::kSlotCount; ++number) {
    const TextureSlot& slot = material.*slot_kinds()[number].member;
    if (slot.image == nullptr) continue;
    const DeviceTexture& texture =
        *entry.textures.emplace_back(textures.get(slot.image, use_of(material, number)));
    glsl::MapRecord map = map_of(material, number, texture);
    if (!maps.empty() && same_fetch(maps.back(), map)) map.flags |= glsl::kSameAsLast;
    maps.push_back(map);
    if (number > glsl::kOpacitySlot) continue;
    ++record.alpha_map_count;
    if (number == glsl::kHeightSlot) continue;
    entry.has_alpha |= texture.has_alpha || material.msdf || number == glsl::kOpacitySlot;
  }
  record.map_count = maps.size();

  entry.texels = std::make_unique<RangeAllocator::Lease>(
      runs_, glsl::kMaterialTexels + glsl::kMapTexels * maps.size());
  table_.reserve(entry.texels->end() * sizeof(glm::uvec4), true);
  const std::size_t offset = entry.texels->first() * sizeof(glm::uvec4);
  table_.buffer().write(offset, std::as_bytes(std::span(&record, 1)));
  table_.buffer().write(offset + sizeof record, std::as_bytes(std::span(maps)));
  return entry;
}

}  // namespace oriel
