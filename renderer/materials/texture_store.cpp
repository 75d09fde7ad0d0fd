#include "renderer/materials/texture_store.hpp"

#include <algorithm>

#include "protocol/error.hpp"
#include "protocol/materials/records.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {
namespace {

constexpr int kSide = 1 << glsl::kTexelRowBits;
/// What OpenGL 4.5 promises.
constexpr int kMostTexelLayers = 2048;

void write_rows(gl::Texture& memory, int row, int end, const Texel* texels) {
  while (row < end) {
    const int count = std::min(end - row, kSide - row % kSide);
    memory.write(row / kSide, {0, row % kSide}, {kSide, count}, texels);
    row += count;
    texels += static_cast<std::size_t>(count) * kSide;
  }
}

}  // namespace

std::uint32_t DeviceTexture::first_texel() const { return rows.first() * kSide; }

TextureStore::TextureStore(Workshop& workshop)
    : texels_("textures", gl::Format::r32ui, {kSide, kSide}) {
  for (const TextureUse use : {TextureUse::data, TextureUse::color, TextureUse::cutout}) {
    caches_.emplace_back(workshop, [use](const auto& texture, const auto& stop) {
      return make_mipmaps(texture, use, stop);
    });
  }
}

std::shared_ptr<DeviceTexture> TextureStore::get(const TexturePtr& texture, TextureUse use) {
  coming_.erase({texture.get(), use});
  return caches_[static_cast<std::size_t>(use)].get(texture, [&](const Mipmaps& mipmaps) {
    auto resident = std::make_shared<DeviceTexture>(
        rows_, mipmaps.own_rows + mipmaps.texels.size() / kSide, mipmaps.has_alpha);
    if (resident->rows.end() > std::uint64_t{kMostTexelLayers} * kSide) {
      throw Error(ErrorCode::limit_exceeded, "", "textures, with their mipmaps, exceed 8 GiB");
    }
    const auto first = static_cast<int>(resident->rows.first());
    const auto end = static_cast<int>(resident->rows.end());
    if (const int layers = (end + kSide - 1) / kSide; layers > texels_.layers()) {
      std::size_t rows = end;
      for (const auto& entry : coming_) rows += entry.second / kSide + 2;
      const auto wanted = static_cast<int>((rows + kSide - 1) / kSide);
      texels_.reserve(std::min(std::max(texels_.layers() * 3 / 2, wanted), kMostTexelLayers), true);
    }
    const int middle = first + static_cast<int>(mipmaps.own_rows);
    write_rows(texels_, first, middle, texture->rgba.as<Texel>().data());
    write_rows(texels_, middle, end, &mipmaps.texels[0]);
    return resident;
  });
}

void TextureStore::bind() const { texels_.bind(glsl::kTexelUnit); }

}  // namespace oriel
