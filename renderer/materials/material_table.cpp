#include "renderer/materials/material_table.hpp"

namespace oriel {

void MaterialTable::update(const SceneVersion& before, const SceneVersion& now,
                           TextureStore& textures) {
  const bool fresh = textures_.empty();
  textures_.resize(std::max<std::size_t>(textures_.size(), row_of(now.materials.capacity())));
  table_.reserve(textures_.size() * sizeof(glsl::MaterialRecord), true);
  if (fresh) set(row_of(kNoSlot), {}, textures);
  now.materials.for_each_change(before.materials, [&](Slot slot, auto*, const SceneMaterial* item) {
    set(row_of(slot), item != nullptr ? item->values : Material{}, textures);
  });
}

void MaterialTable::set(std::uint32_t row, const Material& material, TextureStore& textures) {
  const float amplitude = (material.ior - 1) / (material.ior + 1);
  glsl::MaterialRecord record{
      .emissive = material.emissive,
      .reflectance = amplitude * amplitude,
      .uv_scale = material.base_color_texture.scale,
      .alpha_cutoff = material.alpha_cutoff,
      .wrap = static_cast<std::uint32_t>(material.base_color_texture.wrap_u),
      .nearest = material.base_color_texture.filter == TextureFilter::nearest};
  const TexturePtr& texture = material.base_color_texture.image;
  textures_[row] = texture != nullptr ? textures.get(texture) : nullptr;
  if (texture != nullptr) {
    record.first_texel = textures_[row]->first_texel();
    record.texture_size = texture->width | texture->height << 16;
  }
  table_.buffer().write(row, std::span(&record, 1));
}

}  // namespace oriel
