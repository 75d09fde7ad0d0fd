#pragma once

#include <optional>

#include "protocol/materials/air_records.hpp"
#include "renderer/gl/buffer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/lighting/environment_store.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {

/// What all cameras share of a sky. Each table is made again only if what it follows from changed.
class SkyTables {
 public:
  /// Of the panorama.
  explicit SkyTables(int width);

  int width() const { return panorama_.size().x; }

  /// Also binds them, and the sky's block. A sky without clouds has a layer of zeros.
  void update(gl::Device& device, const glsl::Sky& sky);

  /// Lights the scene as any environment's image does.
  const DeviceEnvironment& environment() const { return environment_; }

 private:
  void bind_cloud_noise(gl::Device& device);
  void draw_panorama(gl::Device& device, bool clouds);

  /// That the tables hold.
  std::optional<glsl::Sky> held_;
  gl::Buffer block_{"sky"};
  gl::Texture scattered_{"scattered light", gl::Format::rgba16f, {64, 16}};
  gl::Texture panorama_;
  DeviceEnvironment environment_;
  gl::Object cloud_map_;
  gl::Object billows_;
  gl::Buffer cloud_shadows_{"cloud shadows"};
};

}  // namespace oriel
