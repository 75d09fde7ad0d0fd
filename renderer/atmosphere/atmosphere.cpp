#include "renderer/atmosphere/atmosphere.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "protocol/materials/daylight.hpp"
#include "renderer/atmosphere/media.hpp"

namespace oriel {
namespace {

constexpr std::size_t kCellBytes = 8;
/// With room for the buffer's growth, they fit the storage block of 128 MiB that OpenGL promises.
constexpr std::size_t kMostFogCells = 10'000'000;
/// The groups that OpenGL promises along one axis of a dispatch.
constexpr int kMostFogLayers = 65535;
constexpr std::chrono::seconds kLongestIdleGrids{5};

/// How many pixels apart the rays of a grid are, which has no more than so many rows.
int pitch_for(const Atmosphere::Pictures& pictures, int rows) {
  const Camera& whole = pictures.job.cameras[pictures.strips.front().camera_index];
  return (static_cast<int>(whole.height) + rows - 1) / rows;
}

glm::ivec2 grid_rays(const Atmosphere::Pictures& pictures, int pitch) {
  const Camera& camera = pictures.strips.front().camera;
  return glm::max((glm::ivec2(camera.width, camera.height) + pitch - 2) / pitch + 1, 2);
}

std::size_t fog_cell_count(const Atmosphere::Pictures& pictures, int pitch) {
  const glm::ivec2 rays = grid_rays(pictures, pitch);
  return std::size_t{1} * rays.x * rays.y * pictures.job.settings.volumetric_fog.steps;
}

int fog_pitch(const Atmosphere::Pictures& pictures) {
  int pitch = std::max(pitch_for(pictures, pictures.job.settings.volumetric_fog.resolution), 2);
  while (fog_cell_count(pictures, pitch) > kMostFogCells) ++pitch;
  return pitch;
}

bool is_fog_view(DebugView view) {
  return view >= DebugView::fog_transmittance && view <= DebugView::fog_scattering;
}

}  // namespace

std::optional<RenderJob> Atmosphere::begin(const RenderJob& job, gl::PassTimer& timer) {
  on_ = {};
  marched_.reset();
  if (cloud_rays_.size() + fog_cells_.size() > 0 &&
      std::chrono::steady_clock::now() - grids_used_ > kLongestIdleGrids) {
    cloud_rays_ = gl::Buffer(cloud_rays_.label());
    fog_cells_ = gl::Buffer(fog_cells_.label());
  }
  const Settings& asked = job.settings;
  const bool shaded = job.channels.has(Channel::color) || job.channels.has(Channel::linear);
  // That view shows values, which any effect would falsify.
  if (!shaded ||
      (asked.materials.debug_view != MaterialView::none && !is_fog_view(asked.debug.view)))
    return {};

  // In any world, or else a camera's shaders, and so its bytes, would depend on the other cameras.
  const bool has_volumes = has_fog_volumes(*job.version);
  const auto volumes = has_volumes ? fog_volumes(job) : std::vector<glsl::FogVolume>();
  on_ = {.sky = asked.sky.enabled || asked.clouds.enabled,
         .clouds = asked.clouds.enabled,
         .aerial_perspective = asked.aerial_perspective.enabled,
         .fog = asked.fog.enabled || asked.volumetric_fog.enabled || has_volumes,
         .volumes = has_volumes,
         .volumetric = asked.volumetric_fog.enabled,
         .underwater = asked.underwater.enabled,
         .fog_view = is_fog_view(asked.debug.view)};
  std::optional<RenderJob> drawn;
  if (on_.sky || on_.fog_view) drawn = job;
  if (on_.fog_view) {
    Settings& settings = drawn->settings;
    settings.fog.enabled |= !on_.media();
    settings.auto_exposure.enabled = settings.calibration_chart.enabled = false;
    settings.light_shafts.enabled = settings.heat_haze.enabled = false;
    on_.fog = true;
  }
  if (on_.sky) {
    begin_sky(drawn->settings, job.version->time);
    timer.mark("sky");
  }
  if (on_.media()) {
    const glsl::Air air = air_block(drawn ? drawn->settings : asked, job.version->time, volumes);
    air_.assign(std::span(&air, 1));
    air_.bind_uniform(glsl::kAirBlock, 0, sizeof air);
  }
  if (on_.volumes) {
    volumes_.assign(volumes);
    volumes_.bind_storage(glsl::kFogVolumeStorage);
  }
  return drawn;
}

void Atmosphere::begin_sky(Settings& settings, double time) {
  const Daylight daylight(settings, time);
  const int width = on_.clouds && settings.clouds.resolution > 360 ? 512 : 256;
  if (!sky_ || sky_->width() != width) sky_.emplace(width);
  sky_->update(device_, daylight.sky);
  daylight.take_over(settings);
}

AirReach Atmosphere::reach(const Pictures& pictures) const {
  if (!on_.volumetric || pictures.mirrored) return {};
  const Settings& settings = pictures.job.settings;
  const float texels = static_cast<float>(fog_pitch(pictures)) * settings.shadows.detail;
  return {settings.volumetric_fog.range, std::max(std::ilogb(texels), 0)};
}

gl::Options Atmosphere::light_options() const {
  return gl::Options()
      .set("SKY", on_.sky)
      .set("CLOUDS", on_.clouds)
      .set("FOG", on_.fog)
      .set("FOG_VOLUMES", on_.volumes)
      .set("UNDERWATER", on_.underwater);
}

void Atmosphere::upload_grids() {
  grid_block_.assign(std::span(&grids_, 1));
  grid_block_.bind_uniform(glsl::kAirGridBlock, 0, sizeof grids_);
}

void Atmosphere::add_path_options(gl::Options& options) {
  options.add(light_options()).set("AERIAL_PERSPECTIVE", on_.aerial_perspective);
  grids_ = {};
  if (on_.sky || on_.media()) upload_grids();
}

void Atmosphere::add_options(const Pictures& pictures, gl::Options& options) const {
  options.add(light_options())
      .set("AERIAL_PERSPECTIVE", on_.aerial_perspective)
      .set("VOLUMETRIC_FOG", on_.volumetric && !pictures.mirrored)
      .set("FOG_VIEW", on_.fog_view && !pictures.aside);
}

void Atmosphere::prepare(const Pictures& pictures, gl::PassTimer& timer) {
  if (!on_.sky && !on_.media()) return;
  const Settings& settings = pictures.job.settings;
  grids_ = {.cloud_rays = grid_rays(pictures, pitch_for(pictures, settings.clouds.resolution)),
            .fog_rays = grid_rays(pictures, fog_pitch(pictures)),
            .fog_steps = settings.volumetric_fog.steps,
            .shadow_coarseness = reach(pictures).coarseness,
            .fog_view = static_cast<int>(settings.debug.view) -
                        static_cast<int>(DebugView::fog_transmittance),
            .mirror_height = settings.ground_reflection.height,
            .is_mirrored = pictures.mirrored ? 1.0F : 0.0F};
  upload_grids();
  if (on_.clouds || on_.volumetric) grids_used_ = std::chrono::steady_clock::now();

  // A backdrop, a survey and each round of supersampling all shade the same pictures.
  const Strip& strip = pictures.strips.front();
  const std::tuple key(strip.camera_index, strip.top(), strip.camera.height,
                       pictures.strips.size());
  if (!on_.clouds || (!pictures.aside && marched_ == key)) return;
  marched_ = pictures.aside ? std::nullopt : std::optional(key);
  const glm::ivec2 rays = grids_.cloud_rays;
  cloud_rays_.reserve(kCellBytes * rays.x * rays.y * pictures.strips.size());
  cloud_rays_.bind_storage(glsl::kCloudRayStorage);
  device_.programs().use({"atmosphere/cloud_rays.comp"}, gl::Options().set("LENS", pictures.lens));
  gl::dispatch(rays, {8, 8}, static_cast<int>(pictures.strips.size()));
  gl::barrier();
  timer.mark("clouds");
}

int Atmosphere::light_fog(const Pictures& pictures, const gl::Options& lights, int first, int end,
                          gl::PassTimer& timer) {
  const std::size_t cells = fog_cell_count(pictures, fog_pitch(pictures));
  const int cameras = std::min(
      {end - first, static_cast<int>(kMostFogCells / cells), kMostFogLayers / grids_.fog_steps});
  grids_.first_fog_camera = first;
  upload_grids();
  fog_cells_.reserve(kCellBytes * cells * cameras);
  fog_cells_.bind_storage(glsl::kFogCellStorage);
  gl::barrier();
  device_.programs().use({"atmosphere/fog_cells.comp"},
                         light_options().add(lights).set("LENS", pictures.lens));
  gl::dispatch(grids_.fog_rays, {8, 8}, cameras * grids_.fog_steps);
  gl::barrier();
  device_.programs().use({"atmosphere/sum_fog.comp"});
  gl::dispatch(grids_.fog_rays, {8, 8}, cameras);
  gl::barrier();
  timer.mark("volumetric fog");
  return first + cameras;
}

}  // namespace oriel
