#pragma once

#include "renderer/effects/table.hpp"
#include "renderer/weather/shelter.hpp"

namespace oriel {

/// Rain and snow: what shading needs in order to wet and whiten surfaces, and the falling
/// particles.
class Weather {
 public:
  Weather(gl::Device& device, gl::Buffer& view_buffer)
      : device_(device), shelter_(device, view_buffer) {}

  /// The job must outlive its drawing.
  void begin(const RenderJob& job, const ActiveEffects& active);

  bool needs_shelter() const { return sheltered_; }
  bool falls() const { return falls_; }

  /// For a group.
  void bind_inputs(std::span<const Strip> strips);
  /// After that. Other views must be uploaded again afterwards.
  void draw_shelter(std::span<const Strip> strips, InstanceTable& scene,
                    const SceneFeatures& features, Rasterizer& rasterizer);

  /// Those of shaders/weather/deposits.glsl.
  const gl::Options& options() const { return options_; }

  /// Draws the particles in front of the bound surfaces of the first views, for shading to lay over
  /// them. Shading's inputs are bound, and these are its options.
  void draw_particles(const ViewList& views, int cameras, const gl::Options& shading);

 private:
  gl::Device& device_;
  const RenderJob* job_ = nullptr;
  glm::vec3 direction_{0, 0, -1};
  bool is_active_ = false;
  bool falls_ = false;
  bool sheltered_ = false;
  gl::Options options_;
  Shelter shelter_;
  gl::Buffer inputs_{"weather"};
  gl::Buffer drops_{"drops"};
};

}  // namespace oriel
