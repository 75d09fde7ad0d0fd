#pragma once

#include <array>
#include <chrono>
#include <map>
#include <optional>

#include "renderer/effects/carried_light.hpp"
#include "renderer/effects/lattice.hpp"
#include "renderer/effects/stage.hpp"
#include "renderer/gl/pass_timer.hpp"

namespace oriel {

/// Global illumination: keeps a lattice for the captures and one for each live view, and gathers
/// light from them. See shaders/effects/lattice/.
class GlobalLight {
 public:
  struct Work {
    InstanceTable& scene;
    /// Of the whole scene, where the stage may lack some.
    SceneFeatures features;
    /// The stage's, to be bound again.
    ViewList& views;
    Rasterizer& rasterizer;
    /// As in `Lattice::Work`.
    const gl::Options& lighting;
    gl::PassTimer& timer;
  };

  GlobalLight(gl::Device& device, gl::Buffer& view_buffer)
      : device_(device), view_buffer_(view_buffer) {}

  /// For the surfaces of a stage's cameras, which are bound: the opaque ones, or the nearest
  /// `blended` ones. Leaves the textures of gathered.glsl bound.
  void apply(const Stage& stage, const Work& work, bool blended);

  /// Frees what has not been used for a while.
  void trim();

 private:
  using Clock = std::chrono::steady_clock;

  /// What a lattice shows, but for its version.
  struct Content {
    SceneFeatures features;
    std::uint64_t scene;
    std::uint32_t world;
    LayerFilter layers;
    std::vector<std::string> hidden;
    /// Only those that light the scene.
    Settings settings;
    /// As in `Lattice::Work`.
    std::optional<glm::dvec3> eye;

    bool operator==(const Content&) const = default;
  };

  struct Kept {
    Lattice lattice;
    std::optional<Content> content;
    LatticePlan plan;
    bool hurried = false;
    VersionPtr::weak_type version;
    Clock::time_point used;
    /// For opaque surfaces, and for blended ones.
    std::array<std::optional<CarriedLight>, 2> carried;
  };

  /// With fewer rays if it is `hurried`.
  GatheredLight gather(Kept& kept, const Stage& stage, const Work& work, bool hurried);
  /// Draws a camera's lattice if need be, and binds it.
  void prepare(Kept& kept, const Stage& stage, const Work& work, int camera, bool hurried);
  void bind_axes(const Settings& lighting);

  gl::Device& device_;
  gl::Buffer& view_buffer_;
  gl::Buffer block_{"lattice's place"};
  gl::Table axes_{"sky's axes", 4};
  /// Those that the axes were made for.
  std::optional<Settings> axis_settings_;
  /// By view; 0 is for captures.
  std::map<std::uint64_t, Kept> kept_;
};

}  // namespace oriel
