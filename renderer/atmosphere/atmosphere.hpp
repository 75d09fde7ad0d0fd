#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <tuple>

#include "renderer/atmosphere/sky_tables.hpp"
#include "renderer/geometry/views.hpp"
#include "renderer/gl/pass_timer.hpp"
#include "renderer/lighting/shadow_plan.hpp"
#include "renderer/strips.hpp"

namespace oriel {

/// A job's sky, and the fog and water before its surfaces. The shading pass applies them, with
/// shaders/atmosphere/veil.glsl, to what this prepares. None of it takes a texture unit there.
class Atmosphere {
 public:
  /// Strips that are about to be shaded. The first views are theirs.
  struct Pictures {
    const RenderJob& job;
    std::span<const Strip> strips;
    bool lens;
    /// They are a probe's or the ground mirror's; and the latter.
    bool aside;
    bool mirrored;
  };

  explicit Atmosphere(gl::Device& device) : device_(device) {}

  /// Returns the job to draw instead, if it differs: under a sky, its sun is the sky's main light.
  /// Throws for a date that does not exist, or too many fog volumes.
  std::optional<RenderJob> begin(const RenderJob& job, gl::PassTimer& timer);

  /// The sky, which takes the place of the job's environment; or null.
  const DeviceEnvironment* environment() const { return on_.sky ? &sky_->environment() : nullptr; }

  /// The air that needs shadows.
  AirReach reach(const Pictures& pictures) const;

  /// Adds the options of the shading pass; or of paths through glass, which meet fog that has no
  /// shadows in it.
  void add_options(const Pictures& pictures, gl::Options& options) const;
  void add_path_options(gl::Options& options);

  /// Before the pictures are shaded: marches through their clouds.
  void prepare(const Pictures& pictures, gl::PassTimer& timer);

  /// Then lights the volumetric fog of as many cameras from `first` to `end` as there is room for,
  /// and returns the end of those. Their shadows and shading block are bound, and `lights` has the
  /// options that say what those hold.
  int light_fog(const Pictures& pictures, const gl::Options& lights, int first, int end,
                gl::PassTimer& timer);

 private:
  struct Switches {
    bool sky = false;
    bool clouds = false;
    bool aerial_perspective = false;
    /// Of any kind.
    bool fog = false;
    bool volumes = false;
    bool volumetric = false;
    bool underwater = false;
    bool fog_view = false;

    bool media() const { return fog || underwater || aerial_perspective; }
  };

  void begin_sky(Settings& settings, double time);
  /// Those that say what dims the light on its way down.
  gl::Options light_options() const;
  void upload_grids();

  gl::Device& device_;
  std::optional<SkyTables> sky_;
  gl::Buffer air_{"air"};
  gl::Buffer volumes_{"fog volumes"};
  gl::Buffer grid_block_{"air grids"};
  gl::Buffer cloud_rays_{"clouds"};
  gl::Buffer fog_cells_{"volumetric fog"};
  std::chrono::steady_clock::time_point grids_used_;

  // Of the current job.
  Switches on_;
  glsl::AirGrids grids_{};
  /// The first camera, top row, height and count of the strips whose clouds are there.
  std::optional<std::tuple<std::size_t, int, std::uint32_t, std::size_t>> marched_;
};

}  // namespace oriel
