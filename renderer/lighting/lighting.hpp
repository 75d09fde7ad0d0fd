#pragma once

#include <memory>
#include <vector>

#include "renderer/gl/buffer.hpp"
#include "renderer/gl/programs.hpp"
#include "renderer/lighting/placed_lights.hpp"
#include "renderer/lighting/texels.hpp"
#include "renderer/materials/texture_store.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// A job's lights, and the table in which shading looks them up. See shaders/lighting/records.glsl.
class Lighting {
 public:
  /// With shadows, in one world, counting those that are in every world.
  static constexpr std::size_t kMostLamps = 256;
  static constexpr std::size_t kMostDistantLights = 16;

  explicit Lighting(TextureStore& textures) : textures_(textures) {}

  /// Starts preparing the projectors' images. True if `begin` will not wait.
  static bool request(const SceneVersion& version, TextureStore& textures);

  /// Throws if too many lights have shadows. `decals` may be null.
  void begin(const RenderJob& job, std::shared_ptr<const LightingTexels> decals);

  /// After `begin`: uploads and binds the table, with these lists of probes and node environments.
  void upload(const LightingTexels& probes, const LightingTexels& environments);

  /// Where shadow pages begin in the table.
  int first_page() const { return static_cast<int>(texels_.size()); }
  void upload_pages(const LightingTexels& pages);

  const LightFeatures& features() const { return features_; }
  const std::vector<PlacedLight>& lights() const { return placed_; }

  /// The lights that have shadows in a world, in the order of their slots.
  std::vector<const Light*> casters(int world) const;
  /// The most lights with a position that any world has among those.
  std::size_t most_lamps() const { return most_lamps_; }

  void add_options(gl::Options& options) const;

 private:
  void list_lights();
  void list_casters();

  TextureStore& textures_;
  LightFeatures features_;
  /// The first `light_texels_` texels follow from these four, and are kept while they are equal.
  std::vector<PlacedLight> placed_;
  float exposure_ = 0;
  float cutoff_ = 0;
  std::shared_ptr<const LightingTexels> decals_;
  std::size_t light_texels_ = 0;
  LightingTexels texels_;
  /// How many of them the device has.
  std::size_t uploaded_ = 0;
  std::map<int, std::vector<const Light*>> casters_;
  std::size_t most_lamps_ = 0;
  std::vector<std::shared_ptr<DeviceTexture>> projectors_;
  gl::Table table_{"lighting", 4};
  gl::Buffer ground_{"ground"};
};

}  // namespace oriel
