#pragma once

#include <optional>
#include <vector>

#include "renderer/geometry/rasterizer.hpp"
#include "renderer/gl/device.hpp"
#include "renderer/lighting/lamp_plan.hpp"
#include "renderer/lighting/lighting.hpp"
#include "renderer/lighting/shadow_pages.hpp"

namespace oriel {

/// The shadows of one group of cameras. Their visible surfaces say which maps are needed, so cost
/// follows the pixels, and a part of a millimetre is as sharp as a kilometre of terrain.
class Shadows {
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
    AirReach air;
  };

  Shadows(gl::Device& device, gl::Buffer& view_buffer, Lighting& lighting)
      : device_(device), lighting_(lighting), tiles_(view_buffer), faces_(view_buffer) {}

  /// A view's `shadow_scale`.
  static float scale_for(const Camera& camera, const Settings& settings);

  /// The side of the lamps' maps, for pictures of a size.
  int lamp_size(glm::ivec2 picture, const Settings& settings) const;

  void add_options(gl::Options& options, const Settings& settings) const;

  /// Starts summing up the depths in the bound surface buffer and blend lists.
  void measure(const Work& work);

  /// Waits for that, and works out each camera's maps. A GPU meanwhile draws the tiles that the
  /// last pictures needed, so the cameras' views are no longer those uploaded.
  void plan(const Work& work);

  /// Of each camera's blocks in turn, counting only the sun's shadows. Call it between `plan` and
  /// `draw`.
  std::vector<BlockNeeds> block_needs(const Work& work) const;

  /// Draws the missing maps of as many cameras from `first` on as the caches can hold, points their
  /// views at them, and binds them. Returns the end of those cameras.
  int draw(const Work& work, int first);

 private:
  struct CameraPlan {
    struct Distant {
      std::size_t slot;
      SunFrame frame;
      ShadowPlan plan;
    };
    struct Lamp {
      std::size_t slot;
      const Light* light;
      LampPlan plan;
    };

    /// The sun's is the first.
    std::vector<Distant> distant;
    std::vector<Lamp> lamps;
    /// With the sun's, whether it has shadows or not.
    std::size_t slots = 1;
    int tiles = 0;
    int faces = 0;
  };

  /// One cache, and the views of the layers that are being added to it.
  struct Maps {
    explicit Maps(gl::Buffer& view_buffer) : missing(view_buffer) {}

    void open(const Work& work, int its_unit, int side);
    /// `needed` is the count for the first camera, and `cameras` those that are left.
    void make_room(int needed, int cameras);
    bool has_room(int needed) const { return cache->size() + needed <= cache->most_tiles(); }
    void draw(const Work& work);

    int unit = 0;
    ShadowCache* cache = nullptr;
    int first_layer = 0;
    ViewList missing;
  };

  Sighting sighting_of(const Work& work, int camera) const;
  void draw_expected(const Work& work);
  std::vector<CameraPlan::Distant> distant_lights(const Work& work, const glsl::View& view) const;
  ShadowPages pages_of(const Work& work, int camera, Maps& maps);
  CameraPlan plan_camera(const Work& work, const Sighting& sighting) const;
  void add_pages(const Work& work, int camera);

  gl::Device& device_;
  Lighting& lighting_;
  gl::Buffer ranges_{"depth ranges", gl::Buffer::Memory::read_back};
  std::optional<gl::Fence> measured_;
  std::vector<CameraPlan> plans_;
  LightingTexels pages_;
  Maps tiles_;
  Maps faces_;
};

}  // namespace oriel
