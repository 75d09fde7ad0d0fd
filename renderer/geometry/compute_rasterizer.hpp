#pragma once

#include <vector>

#include "renderer/geometry/rasterizer.hpp"
#include "renderer/gl/device.hpp"

namespace oriel {

/// Culls and draws all views at once in compute shaders, large and clipped triangles too, so that
/// a data-centre GPU never waits for its few graphics units. See shaders/geometry/compute/.
class ComputeRasterizer final : public Rasterizer {
 public:
  explicit ComputeRasterizer(gl::Device& device) : device_(device) {}

  void draw(const RasterPass& pass) override;
  gl::Format shadow_format() const override { return gl::Format::r32f; }

 private:
  /// Consecutive cameras whose work lists are built together.
  struct Batch {
    int first_view = 0;
    int end_view = 0;
    std::uint32_t blocks = 0;
    std::uint64_t most_primitives = 0;
    bool has_meshes = false;
    bool has_shapes = false;
  };

  /// Makes a program current, with what all that read the lists need.
  void use(std::string_view file, const RasterPass& pass, const Batch& batch, gl::Options options);
  Batch gather(const RasterPass& pass, int first_view);
  void cull(const RasterPass& pass, const Batch& batch);
  void rasterize(const RasterPass& pass, const Batch& batch);
  /// Makes its raster program current, unless it returns false: there is nothing to draw.
  bool use_for_list(unsigned list, const RasterPass& pass, const Batch& batch);
  void resolve(const RasterPass& pass, const Batch& batch);

  gl::Device& device_;
  std::vector<glsl::Segment> segments_;
  gl::Buffer segment_buffer_{"segments"};
  gl::Buffer candidates_{"candidates"};
  gl::Buffer blocks_{"candidate blocks"};
  gl::Buffer counters_{"raster counters"};
  gl::Buffer queue_{"large primitives"};
  gl::Buffer staging_{"primitive count", gl::Buffer::Memory::read_back};
  /// Each resolve leaves it as all ones again; `nearest_is_clear_` is false until then.
  gl::Buffer nearest_{"nearest primitives"};
  bool nearest_is_clear_ = false;
};

}  // namespace oriel
