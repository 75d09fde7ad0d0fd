#include "renderer/materials/material_table.hpp"

#include <algorithm>

#include "renderer/materials/texture_slots.hpp"

namespace oriel {
namespace {

glm::vec2 direction_at(float degrees) {
  return {std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees))};
}

glsl::MaterialRecord record_of(const Material& m) {
  const float amplitude = (m.ior - 1) / (m.ior + 1);
  const bool ignores_alpha = m.alpha_mode == AlphaMode::opaque || m.alpha_mode == AlphaMode::mask;
  return {.emissive = m.emissive,
          .reflectance = amplitude * amplitude,
          .alpha_cutoff = m.alpha_cutoff,
          .flags = (m.shading_model == ShadingModel::unlit ? glsl::kUnlit : 0) |
                   (ignores_alpha ? glsl::kIgnoresAlpha : 0),
          .specular_color = m.specular_color,
          .specular = m.specular,
          .normal_scale = m.normal_scale,
          .occlusion_strength = m.occlusion_strength,
          .ior = m.ior,
          .clearcoat = m.clearcoat,
          .clearcoat_roughness = m.clearcoat_roughness,
          .clearcoat_normal_scale = m.clearcoat_normal_scale,
          .sheen_color = m.sheen_color,
          .sheen_roughness = m.sheen_roughness,
          .absorption = -glm::log(glm::max(m.attenuation_color, 1e-12F)) / m.attenuation_distance,
          .thickness = m.thickness,
          .transmission = m.transmission,
          .anisotropy = m.anisotropy,
          .anisotropy_direction = direction_at(m.anisotropy_rotation),
          .iridescence = m.iridescence,
          .iridescence_ior = m.iridescence_ior,
          .iridescence_thickness = m.iridescence_thickness};
}

glsl::MapRecord map_of(const TextureSlot& slot, std::uint32_t number,
                       const DeviceTexture& texture) {
  // v runs down the image, so anticlockwise takes u toward -v.
  const glm::vec2 turn = direction_at(slot.rotation);
  const SlotKind& kind = kSlotKinds[number];
  return {.first_texel = texture.first_texel(),
          .size = slot.image->width | slot.image->height << 16,
          .slot = number,
          .flags = static_cast<unsigned>(slot.wrap_u) | static_cast<unsigned>(slot.wrap_v) << 2 |
                   (slot.filter == TextureFilter::nearest ? glsl::kNearest : 0) |
                   (kind.srgb ? glsl::kSrgb : 0),
          .u_axis = glm::vec2(turn.x, -turn.y) * slot.scale.x,
          .v_axis = glm::vec2(turn.y, turn.x) * slot.scale.y,
          .offset = slot.offset,
          .uv_set = static_cast<unsigned>(slot.uv_set),
          .channel = slot.channel == TextureChannel::automatic
                         ? kind.channel
                         : static_cast<unsigned>(slot.channel) - 1};
}

TextureUse use_of(const Material& material, const SlotKind& kind) {
  if (!kind.srgb) return TextureUse::data;
  const bool covers =
      kind.member == &Material::base_color_texture && material.alpha_mode != AlphaMode::opaque;
  return covers ? TextureUse::cutout : TextureUse::color;
}

bool same_fetch(const glsl::MapRecord& a, const glsl::MapRecord& b) {
  return a.first_texel == b.first_texel && (a.flags & ~glsl::kSameAsLast) == b.flags &&
         a.u_axis == b.u_axis && a.v_axis == b.v_axis && a.offset == b.offset &&
         a.uv_set == b.uv_set;
}

Features features_of(const Material& m) {
  Features features;
  if (m.shading_model == ShadingModel::unlit) return features.add(Features::kUnlit, true);
  return features
      .add(Features::kNormalMaps, m.normal_texture.image || m.clearcoat_normal_texture.image)
      .add(Features::kSpecular, m.specular != 1 || m.specular_color != glm::vec3(1) ||
                                    m.specular_texture.image || m.specular_color_texture.image)
      .add(Features::kClearcoat, m.clearcoat > 0)
      .add(Features::kSheen, m.sheen_color != glm::vec3(0))
      .add(Features::kTransmission, m.transmission > 0)
      .add(Features::kRefraction,
           m.transmission > 0 && (m.thickness > 0 || (m.roughness > 0 && m.ior > 1)))
      .add(Features::kAnisotropy, m.anisotropy > 0)
      .add(Features::kIridescence, m.iridescence > 0);
}

}  // namespace

bool MaterialTable::request(const Material& material, TextureStore& textures) {
  bool ready = true;
  for (const SlotKind& kind : kSlotKinds) {
    if (const TexturePtr& image = (material.*kind.member).image)
      ready &= textures.request(image, use_of(material, kind));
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

MaterialTable::Entry MaterialTable::upload(const Material& material, TextureStore& textures) {
  Entry entry{.features = features_of(material)};
  glsl::MaterialRecord record = record_of(material);
  std::vector<glsl::MapRecord> maps;
  for (std::uint32_t number = 0; number < kSlotKinds.size(); ++number) {
    const TextureSlot& slot = material.*kSlotKinds[number].member;
    if (slot.image == nullptr) continue;
    const DeviceTexture& texture = *entry.textures.emplace_back(
        textures.get(slot.image, use_of(material, kSlotKinds[number])));
    glsl::MapRecord map = map_of(slot, number, texture);
    if (!maps.empty() && same_fetch(maps.back(), map)) map.flags |= glsl::kSameAsLast;
    maps.push_back(map);
    if (number > glsl::kOpacitySlot) continue;
    ++record.alpha_map_count;
    entry.has_alpha |= texture.has_alpha || number == glsl::kOpacitySlot;
  }
  record.map_count = maps.size();
  entry.features.add(Features::kTextures, !maps.empty());

  entry.texels = std::make_unique<RangeAllocator::Lease>(
      runs_, glsl::kMaterialTexels + glsl::kMapTexels * maps.size());
  table_.reserve(entry.texels->end() * sizeof(glm::uvec4), true);
  const std::size_t offset = entry.texels->first() * sizeof(glm::uvec4);
  table_.buffer().write(offset, std::as_bytes(std::span(&record, 1)));
  table_.buffer().write(offset + sizeof record, std::as_bytes(std::span(maps)));
  return entry;
}

}  // namespace oriel
