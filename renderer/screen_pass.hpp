#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "renderer/geometry/views.hpp"
#include "renderer/gl/device.hpp"

namespace oriel {

/// Runs a `.pass.glsl` over every pixel of some cameras, as the kind of shader that is faster on
/// the device. See shaders/gl/screen_pass.glsl.
class ScreenPass {
 public:
  /// For each camera, rectangles of pixels: left, top, width and height. With no cameras it
  /// stands for all of every picture.
  using Regions = std::vector<std::vector<glm::ivec4>>;

  explicit ScreenPass(gl::Device& device) : device_(device) {}

  /// Makes its program current, so that its uniforms can be set.
  void use(std::string_view file, const gl::Options& options);

  /// `outputs` go by slot, with null for one that is not written. Camera i is layer i. Only a
  /// device that does not prefer compute can keep to `regions`.
  void run(const ViewList& views, int first_camera, int end_camera,
           std::initializer_list<const gl::Texture*> outputs, const Regions& regions = {});

 private:
  gl::Device& device_;
  gl::Object no_vertices_ = gl::make_vertex_array();
};

}  // namespace oriel
