#include "renderer/materials/albedo_table.hpp"

#include <vector>

#include "protocol/materials/albedos.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

AlbedoTable::AlbedoTable()
    : texture_("specular albedo", gl::Format::rgba16, {kAlbedoSide, kAlbedoSide}) {
  const Albedos& texels = albedo_texels();
  texture_.reserve(1);
  static_assert(kAlbedoSide == 32, "shaders/materials/albedos.glsl counts on it");
  texture_.write(0, {}, texture_.size(), texels.data());
  texture_.bind(glsl::kAlbedoUnit);

  std::vector<glm::u16vec2> corners;
  for (int y = 0; y < kAlbedoSide - 1; ++y) {
    for (int x = 0; x < kAlbedoSide - 1; ++x) {
      for (const int channel : {0, 2}) {
        for (const int step : {0, 1, kAlbedoSide, kAlbedoSide + 1}) {
          const glm::u16vec4& texel = texels[y * kAlbedoSide + x + step];
          corners.emplace_back(texel[channel], texel[channel + 1]);
        }
      }
    }
  }
  cells_.assign(corners);
  cells_.bind(glsl::kAlbedoUnit);
}

}  // namespace oriel
