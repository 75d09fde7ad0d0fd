#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include "renderer/effects/bundle_axes.hpp"
#include "renderer/geometry/blend_lists.hpp"
#include "renderer/renderer.hpp"

namespace oriel {

/// The lit surfaces of one world along many axes, for global illumination: see
/// shaders/effects/surroundings/bundles.glsl. They are kept until something that they show changes.
class Bundles {
 public:
  struct Work {
    const RenderJob& job;
    InstanceTable& scene;
    SceneFeatures features;
    std::uint32_t world;
    const Selection& selection;
    /// The compute rasteriser.
    Rasterizer& rasterizer;
    /// Those of the shading pass, with no lens. Its block is bound.
    const gl::Options& options;
  };

  Bundles(gl::Device& device, gl::Buffer& view_buffer) : device_(device), views_(view_buffer) {}

  /// Draws them if need be, and binds them. That unbinds other views and blend lists.
  void prepare(const Work& work);

  bool is_idle() const {
    return std::chrono::steady_clock::now() - used_ > std::chrono::seconds(10);
  }

 private:
  struct Content {
    VersionPtr::weak_type version;
    SceneFeatures features;
    std::uint32_t world;
    LayerFilter layers;
    std::vector<std::string> hidden;
    /// Only those that light the scene.
    Settings settings;
  };

  bool holds(const Work& work, const Settings& lighting) const;
  void place_axes(const Work& work);
  void draw(const Work& work);

  gl::Device& device_;
  ViewList views_;
  BlendLists lists_{device_};
  gl::Texture heads_{"bundles", gl::Format::r32ui};
  gl::Table table_{"bundles' axes", 4};
  gl::Table light_{"bundles' light", 4};
  std::optional<BundleAxes> axes_;
  std::optional<Content> content_;
  std::chrono::steady_clock::time_point used_;
};

}  // namespace oriel
