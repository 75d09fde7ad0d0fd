#include "renderer/materials/albedo_table.hpp"

#include "protocol/materials/albedos.hpp"

namespace oriel {

gl::Texture make_albedo_table() {
  gl::Texture table("specular albedo", gl::Format::rgba16, {kAlbedoSide, kAlbedoSide});
  table.reserve(1);
  table.write(0, 0, kAlbedoSide, albedo_texels().data());
  return table;
}

}  // namespace oriel
