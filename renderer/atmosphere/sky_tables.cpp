#include "renderer/atmosphere/sky_tables.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace oriel {
namespace {

template <class Record>
bool same_bits(const Record& a, const Record& b) {
  using Words = std::array<std::uint32_t, sizeof(Record) / 4>;
  return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
}

int levels_down_to(int width, int last) { return std::ilogb(width / last) + 1; }

/// Runs the current program over one level of a texture.
void fill_level(const gl::Texture& texture, int level) {
  glBindImageTexture(0, texture.id(), level, GL_TRUE, 0, GL_WRITE_ONLY, GL_RGBA16F);
  gl::dispatch(texture.size() >> level, {8, 8}, 1);
}

/// Filtered, repeating along every axis, and bound for writing.
gl::Object make_pattern(GLenum target, int side, GLuint image) {
  GLuint name = 0;
  glCreateTextures(target, 1, &name);
  gl::Object pattern(gl::Object::Kind::texture, name);
  const bool solid = target == GL_TEXTURE_3D;
  if (solid) {
    glTextureStorage3D(name, 1, GL_R8, side, side, side);
  } else {
    glTextureStorage2D(name, 1, GL_R16, side, side);
  }
  pattern.allocated("cloud noise", std::uint64_t{1} * side * side * (solid ? side : 2));
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glBindImageTexture(image, name, 0, GL_TRUE, 0, GL_WRITE_ONLY, solid ? GL_R8 : GL_R16);
  return pattern;
}

}  // namespace

SkyTables::SkyTables(int width)
    : panorama_("sky", gl::Format::rgba16f, {width, width / 2},
                {.levels = levels_down_to(width, 8), .wraps_u = true}),
      environment_(width, levels_down_to(width, glsl::kRoughestPanoramaWidth),
                   glsl::kSkyGlowLayer + 1) {
  scattered_.reserve(1);
  panorama_.reserve(1);
}

void SkyTables::update(gl::Device& device, const glsl::Sky& sky) {
  // Nothing is held if a pass fails.
  const std::optional<glsl::Sky> held = std::exchange(held_, {});
  const bool clouds = sky.clouds.size > 0;
  const bool new_air = !held || !same_bits(held->air, sky.air);
  const bool new_lights = new_air || !same_bits(held->lights, sky.lights);
  const bool new_clouds = new_lights || !same_bits(held->clouds, sky.clouds);
  block_.assign(std::span(&sky, 1));
  block_.bind_uniform(glsl::kSkyBlock, 0, sizeof sky);
  environment_.bind();
  if (new_air) {
    device.programs().use({"atmosphere/scatter.comp"});
    fill_level(scattered_, 0);
    gl::barrier();
  }
  if (new_lights) {
    device.programs().use({"atmosphere/scatter.comp"}, gl::Options().set("SEEN", true));
    scattered_.bind(glsl::kSkyInputUnit);
    fill_level(environment_.levels(), levels_down_to(width(), glsl::kClearSkyWidth) - 1);
    gl::barrier();
  }
  if (clouds) {
    bind_cloud_noise(device);
    const int side = sky.clouds.shadow_side;
    cloud_shadows_.reserve(sizeof(float) * side * side);
    cloud_shadows_.bind_storage(glsl::kCloudShadowStorage);
  }
  if (clouds && new_clouds) {
    device.programs().use({"atmosphere/cloud_shadows.comp"});
    gl::dispatch(glm::ivec2(sky.clouds.shadow_side), {8, 8}, 1);
  }
  if (new_clouds || held->panorama_drift != sky.panorama_drift) draw_panorama(device, clouds);
  held_ = sky;
}

void SkyTables::bind_cloud_noise(gl::Device& device) {
  if (billows_.id() == 0) {
    device.programs().use({"atmosphere/cloud_noise.comp"});
    cloud_map_ = make_pattern(GL_TEXTURE_2D, glsl::kCloudMapSide, 0);
    billows_ = make_pattern(GL_TEXTURE_3D, glsl::kBillowSide, 1);
    gl::dispatch(glm::ivec2(glsl::kBillowSide), {8, 8}, glsl::kBillowSide);
    gl::barrier();
  }
  glBindTextureUnit(glsl::kCloudMapUnit, cloud_map_.id());
  glBindTextureUnit(glsl::kBillowUnit, billows_.id());
}

void SkyTables::draw_panorama(gl::Device& device, bool clouds) {
  device.programs().use({"atmosphere/panorama.comp"}, gl::Options().set("CLOUDS", clouds));
  fill_level(panorama_, 0);
  gl::barrier();
  // A driver makes mipmaps with the graphics units, which a data-centre GPU has few of.
  device.programs().use({"atmosphere/blur_panorama.comp"});
  panorama_.bind(glsl::kSkyInputUnit);
  const auto blur = [](const gl::Texture& target, int level, float alpha, float samples) {
    glUniform1f(0, alpha);
    glUniform1f(1, samples);
    fill_level(target, level);
  };
  for (int level = 1; level < panorama_.levels(); ++level) {
    glUniform1f(2, static_cast<float>(level - 1));
    blur(panorama_, level, 0, 1);
    gl::barrier();
  }
  glUniform1f(2, 0);
  blur(environment_.levels(), 0, 0, 1);
  for (int level = 1; level <= environment_.roughest_level(); ++level) {
    const float alpha = std::ldexp(1.0F, level - environment_.roughest_level());
    blur(environment_.levels(), level, alpha, std::clamp(96 * alpha, 8.0F, 48.0F));
  }
  // With an alpha of 1, GGX's lobe is the cosine's.
  blur(environment_.irradiance(), 0, 1, 48);
  gl::barrier();
}

}  // namespace oriel
