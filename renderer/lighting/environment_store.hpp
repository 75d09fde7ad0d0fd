#pragma once

#include "renderer/gl/texture.hpp"
#include "renderer/lighting/environment_filter.hpp"
#include "renderer/resource_cache.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// An environment image on the device.
class DeviceEnvironment {
 public:
  explicit DeviceEnvironment(const FilteredEnvironment& filtered)
      : levels_("environment", gl::Format::rgba16f, size_of(filtered.levels[0]),
                {.levels = static_cast<int>(filtered.levels.size()), .wraps_u = true}),
        irradiance_("irradiance", gl::Format::rgba16f, size_of(filtered.irradiance),
                    {.wraps_u = true}),
        scale_(filtered.scale) {
    levels_.reserve(1);
    for (int level = 0; const Panorama& image : filtered.levels)
      levels_.write_level(level++, image.texels.data());
    irradiance_.reserve(1);
    irradiance_.write_level(0, filtered.irradiance.texels.data());
  }

  /// For passes to fill. Only the first layer lights the scene.
  DeviceEnvironment(int width, int levels, int layers)
      : levels_("environment", gl::Format::rgba16f, {width, width / 2},
                {.levels = levels, .wraps_u = true}),
        irradiance_("irradiance", gl::Format::rgba16f, {64, 32}, {.wraps_u = true}),
        scale_(1) {
    levels_.reserve(layers);
    irradiance_.reserve(1);
  }

  void bind() const {
    levels_.bind(glsl::kEnvironmentUnit);
    irradiance_.bind(glsl::kIrradianceUnit);
  }

  const gl::Texture& levels() const { return levels_; }
  const gl::Texture& irradiance() const { return irradiance_; }
  float scale() const { return scale_; }
  int roughest_level() const { return levels_.levels() - 1; }

 private:
  static glm::ivec2 size_of(const Panorama& image) { return {image.width, image.width / 2}; }

  gl::Texture levels_;
  gl::Texture irradiance_;
  float scale_;
};

using EnvironmentStore = ResourceCache<TextureData, FilteredEnvironment, DeviceEnvironment>;

}  // namespace oriel
