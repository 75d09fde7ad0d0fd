#pragma once

#include <optional>
#include <vector>

#include "protocol/field_table.hpp"
#include "renderer/geometry/rasterizer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/lighting/shadow_cache.hpp"
#include "renderer/lighting/shadow_plan.hpp"

namespace oriel {

/// The sun's shadows for one group of cameras. Their visible surfaces say which tiles are needed,
/// so cost follows the pixels, and a part of a millimetre is as sharp as a kilometre of terrain.
class SunShadows {
 public:
  /// What is being drawn. The first `cameras` views are the cameras' first samples.
  struct Work {
    InstanceTable& scene;
    SceneFeatures features;
    ShadowCaches& caches;
    Rasterizer& rasterizer;
    const Settings& settings;
    const LayerFilter& layers;
    const std::vector<std::string>& hidden;
    WindState wind;
    ViewList& views;
    int cameras;
    const LensMap* lens;
  };

  SunShadows(gl::Device& device, gl::Buffer& view_buffer)
      : device_(device), tile_views_(view_buffer) {}

  /// A view's `shadow_scale`.
  static float scale_for(const Camera& camera, const Settings& settings);

  /// Starts summing up the depths in the bound surface buffer and blend lists.
  void measure(const Work& work);

  /// Waits for that, and works out each camera's tiles.
  void plan(const Work& work);

  /// Draws the missing tiles of as many cameras from `first` on as the cache can hold, points their
  /// views at them, and binds them. Returns the end of those cameras.
  int draw(const Work& work, int first);

 private:
  struct CameraPlan {
    SunFrame frame;
    ShadowPlan plan;
  };

  /// Appends a camera's windows and pages, and lists its tiles that the cache lacks.
  void add_pages(const Work& work, int camera, ShadowCache& cache);

  gl::Device& device_;
  gl::Buffer ranges_{"depth ranges", gl::Buffer::Memory::read_back};
  std::optional<gl::Fence> measured_;
  std::vector<CameraPlan> plans_;
  std::vector<glm::uvec4> pages_;
  gl::Table page_table_{"shadow pages", 4};
  ViewList tile_views_;
};

}  // namespace oriel
