#include "renderer/materials/material_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "protocol/field_table.hpp"
#include "protocol/materials/draw_state.hpp"
#include "protocol/materials/material_record.hpp"
#include "protocol/materials/slots.hpp"
#include "protocol/text.hpp"
#include "renderer/geometry/packed_color.hpp"
#include "renderer/materials/material_features.hpp"

namespace oriel {
namespace {

bool is_distance_field(const Material& material, std::uint32_t number) {
  return material.msdf && number == glsl::kBaseColorSlot;
}

TextureUse use_of(const Material& material, std::uint32_t number) {
  if (!slot_kinds()[number].srgb || is_distance_field(material, number)) return TextureUse::data;
  const bool alpha_weighs =
      (number == glsl::kBaseColorSlot && material.alpha_mode != AlphaMode::opaque &&
       material.blend_mode != BlendMode::premultiplied) ||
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

bool is_patterned(const Material& material, const Features& features) {
  return features.has(Features::kTextures) || features.has(Features::kAnisotropy) ||
         material.sides == Sides::back;
}

void log_textures(const SceneMaterial& material) {
  Material drawn = as_drawn(*material.values);
  for (const auto& [path, value] : material.layer) {
    const auto* image = value.get<TexturePtr>();
    if (image == nullptr) continue;
    const Field& field = material_fields().at(path);
    const bool used = *static_cast<const TexturePtr*>(field.member(&drawn)) != nullptr;
    fmt::print(stderr, "oriel: material {}: {} of {}x{} {}\n", in_quotes(material.name),
               field.alias, (*image)->width, (*image)->height,
               used ? fmt::format("is on texture unit {}", glsl::kTexelUnit) : "cannot show");
  }
}

}  // namespace

std::uint32_t MaterialTable::Entry::flags_on(ShapeKind kind, bool with_alpha) const {
  // A plane has no far side, and a ray-cast shape no vertices to move.
  return flags[with_alpha ? 1 : 0] & ~(kind == ShapeKind::plane ? glsl::kBothSides : 0) &
         ~(kind != ShapeKind::mesh ? glsl::kSways : 0);
}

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
  edited_.clear();
  now.materials.for_each_change(before.materials, [&](Slot slot, auto*, const SceneMaterial* item) {
    entries_[slot + 1] = item != nullptr ? upload(*item->values, textures) : Entry{};
    note_edited(slot);
    glass_.erase(slot);
    if (entry(slot).features.has(Features::kTransmission)) glass_.insert(slot);
    linked_.erase(slot);
    if (item != nullptr && !item->values->next_pass.empty()) linked_.insert(slot);
    if (item != nullptr && gl::logs_shaders()) log_textures(*item);
  });
  if (!edited_.empty() && !linked_.empty()) link_passes(now);
}

void MaterialTable::note_edited(Slot slot) {
  if (slot >= edited_.size()) edited_.resize(slot + 1);
  edited_[slot] = true;
}

void MaterialTable::link_passes(const SceneVersion& version) {
  std::map<std::pair<Slot, std::string_view>, Slot> by_name;
  version.materials.for_each([&](Slot slot, const SceneMaterial& material) {
    by_name[{material.owner, material.name}] = slot;
  });
  const auto after = [&](Slot slot) {
    const SceneMaterial& material = *version.materials.get(slot);
    const auto found = by_name.find({material.owner, material.values->next_pass});
    return found != by_name.end() ? found->second : kNoSlot;
  };
  for (const Slot first : linked_) {
    Entry& linked = entries_[first + 1];
    const Slot second = after(first);
    const glm::uvec4 look = second != kNoSlot ? entry(second).look : glm::uvec4(0);
    table_.buffer().write(linked.texels->first() * sizeof(glm::uvec4) +
                              sizeof(glsl::MaterialRecord) + offsetof(glsl::DrawRecord, next_look),
                          std::as_bytes(std::span(&look, 1)));
    linked.features = Features().add(Features::kNextPass, second != kNoSlot);
    linked.patterned = false;
    Slot slot = first;
    for (int pass = 0; pass < glsl::kMostPasses && slot != kNoSlot; ++pass, slot = after(slot)) {
      const Material material = as_drawn(*version.materials.get(slot)->values);
      const Features features = features_of(material);
      linked.features |= features;
      linked.patterned |= is_patterned(material, features);
    }
    note_edited(first);
  }
}

MaterialTable::Entry MaterialTable::upload(const Material& given, TextureStore& textures) {
  const Material material = as_drawn(given);
  Entry entry{.features = features_of(material)};
  entry.patterned = is_patterned(material, entry.features);
  entry.flags = {instance_flags_of(material, false), instance_flags_of(material, true)};
  glsl::MaterialRecord record = record_of(material);
  const glsl::DrawRecord draw = draw_record_of(material);
  entry.plant = draw.plant;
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
      runs_, glsl::kMaterialTexels + glsl::kDrawTexels + glsl::kMapTexels * maps.size());
  table_.reserve(entry.texels->end() * sizeof(glm::uvec4), true);
  const std::size_t offset = entry.texels->first() * sizeof(glm::uvec4);
  table_.buffer().write(offset, std::as_bytes(std::span(&record, 1)));
  table_.buffer().write(offset + sizeof record, std::as_bytes(std::span(&draw, 1)));
  table_.buffer().write(offset + sizeof record + sizeof draw, std::as_bytes(std::span(maps)));
  const glm::vec4& color = material.base_color;
  entry.look = {packed_color(color), glm::packUnorm2x16({material.metallic, material.roughness}),
                entry.texels->first()};
  return entry;
}

}  // namespace oriel
