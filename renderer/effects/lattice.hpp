#pragma once

#include <optional>

#include "renderer/effects/lattice_plan.hpp"
#include "renderer/geometry/rasterizer.hpp"
#include "renderer/gl/device.hpp"
#include "schemas/settings.hpp"

namespace oriel {

/// The lit surfaces of one world, as walls between cells: see shaders/effects/lattice/lattice.glsl.
class Lattice {
 public:
  struct Work {
    const Settings& settings;
    const InstanceTable& scene;
    SceneFeatures features;
    std::uint32_t world;
    const Selection& selection;
    /// The compute rasteriser.
    Rasterizer& rasterizer;
    /// Those of the shading pass, with no material's and no lens. Its block is bound, and so are
    /// the sky's axes.
    const gl::Options& lighting;
    /// Of the camera, if any light fades with the distance from that.
    std::optional<glm::dvec3> eye;
    /// Light it with fewer rays.
    bool hurried;
  };

  /// All lattices share the buffers that the CPU rewrites.
  Lattice(gl::Device& device, gl::Buffer& view_buffer, gl::Buffer& block_buffer)
      : device_(device), views_(view_buffer), block_buffer_(block_buffer) {}

  /// Leaves it bound, and other views unbound.
  void draw(const LatticePlan& plan, const Work& work);

  void bind() const;

  /// Which word of a wall holds its light.
  int light_word() const { return light_word_; }

 private:
  void erase();
  void place(const LatticePlan& plan, const Work& work);
  void light(const Work& work);
  /// Runs the current program with a thread for each side that has a wall or a filter.
  void run_over_sides() const;

  gl::Device& device_;
  ViewList views_;
  gl::Buffer& block_buffer_;
  glsl::LatticeBlock block_{};
  gl::Table words_{"lattice", 1};
  int brick_count_ = 0;
  int brick_capacity_ = 0;
  int light_word_ = 0;
  /// Whether all that is not zero in it is on its list of sides.
  bool is_listed_ = false;
};

}  // namespace oriel
