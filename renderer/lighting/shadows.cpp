#include "renderer/lighting/shadows.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace oriel {
namespace {

/// Of all directional lights of one camera: what a cache of the largest tiles holds.
constexpr int kMostSunTiles = 1024;
/// Of the six faces of all lamps of one world: 512 MiB.
constexpr std::size_t kMostLampTexels = 1 << 27;
/// So many texels of maps that nobody uses are kept in any case.
constexpr int kIdleTexels = 1 << 24;

ShadowSizes sizes_of(const Shadows::Work& work) { return ShadowSizes(work.views[0].size); }

}  // namespace

float Shadows::scale_for(const Camera& camera, const Settings& settings) {
  // Rounding down to a level halves a texel at most, so it starts out too wide by the root of that.
  return static_cast<float>(std::numbers::sqrt2 /
                            (std::max(camera.K[0], camera.K[4]) * settings.shadows.detail));
}

int Shadows::lamp_size(glm::ivec2 picture, const Settings& settings) const {
  const float wanted = 1.5F * settings.shadows.detail * std::max<float>(picture.x, picture.y);
  std::size_t side = std::clamp(std::bit_floor(static_cast<unsigned>(wanted)), 128U, 2048U);
  while (6 * lighting_.most_lamps() * side * side > kMostLampTexels) side /= 2;
  return static_cast<int>(side);
}

void Shadows::add_options(gl::Options& options, const Settings& settings) const {
  const LightFeatures& features = lighting_.features();
  options.set("SHADOWS", features.sun_shadows)
      .set("SMOOTH_SHADOWS", features.has_shadows() && settings.shadows.smooth)
      .set("DISTANT_SHADOWS", features.distant_shadows)
      .set("LAMP_SHADOWS", features.lamp_shadows)
      .set("SOFT_SUNS", features.soft_suns)
      .set("SOFT_LAMPS", features.soft_lamps);
}

void Shadows::measure(const Work& work) {
  const ShadowSizes sizes = sizes_of(work);
  ranges_.reserve(sizeof(DepthRange) * sizes.blocks.x * sizes.blocks.y * work.cameras);
  ranges_.bind_storage(glsl::kResultStorage);
  gl::barrier();
  device_.programs().use({"lighting/depth_ranges.comp"},
                         gl::Options()
                             .set("BLOCK", sizes.block)
                             .set("ROWS", device_.prefers_compute() ? 8 : 0)
                             .set("BLENDING", work.features.has(Features::kBlended)));
  glUniform1i(0, work.views.size());
  glDispatchCompute(sizes.blocks.x, sizes.blocks.y, work.cameras);
  gl::barrier();
  measured_.emplace();
}

void Shadows::plan(const Work& work) {
  // The scene keeps each extent, so this is work done while the device is busy.
  for (int camera = 0; camera < work.cameras; ++camera) {
    work.scene.extent(work.views[camera].world, work.layers);
  }
  if (device_.prefers_compute()) draw_expected(work);
  measured_->wait();
  plans_.clear();
  for (int camera = 0; camera < work.cameras; ++camera) {
    plans_.push_back(plan_camera(work, sighting_of(work, camera)));
  }
}

Sighting Shadows::sighting_of(const Work& work, int camera) const {
  const ShadowSizes sizes = sizes_of(work);
  const auto blocks = static_cast<std::size_t>(sizes.blocks.x) * sizes.blocks.y;
  const auto* ranges = reinterpret_cast<const DepthRange*>(ranges_.mapped());
  return {work.views[camera], work.lens, sizes, {ranges + camera * blocks, blocks}, work.air};
}

std::vector<BlockNeeds> Shadows::block_needs(const Work& work) const {
  std::vector<BlockNeeds> blocks;
  for (int camera = 0; camera < work.cameras; ++camera) {
    const Sighting sighting = sighting_of(work, camera);
    for (const DepthRange& range : sighting.ranges) {
      blocks.push_back(range.levels == 0 ? BlockNeeds::background : BlockNeeds::no_shadow);
    }
    if (!lighting_.features().sun_shadows) continue;
    const CameraPlan::Distant& sun = plans_[camera].distant.front();
    mark_shaded(sighting, sun.frame, sun.plan, std::span(blocks).last(sighting.ranges.size()));
  }
  return blocks;
}

void Shadows::draw_expected(const Work& work) {
  if (!lighting_.features().sun_shadows && !lighting_.features().distant_shadows) return;
  tiles_.open(work, glsl::kShadowUnit, sizes_of(work).tile);
  const auto expected = static_cast<int>(tiles_.cache->expected().size());
  if (expected == 0 || !tiles_.has_room(expected)) return;
  for (int camera = 0; camera < work.cameras; ++camera) {
    if (camera > 0 && work.views[camera].world == work.views[camera - 1].world) continue;
    for (const CameraPlan::Distant& light : distant_lights(work, work.views[camera])) {
      pages_of(work, camera, tiles_).add_expected(light.frame);
    }
  }
  tiles_.draw(work);
  glFlush();
}

std::vector<Shadows::CameraPlan::Distant> Shadows::distant_lights(const Work& work,
                                                                  const glsl::View& view) const {
  const Extent extent = work.scene.extent(view.world, work.layers);
  const std::span<const glsl::Instance> instances = work.scene.instances();
  std::vector<CameraPlan::Distant> lights;
  if (lighting_.features().sun_shadows) {
    const SunSettings& sun = work.settings.sun;
    lights.push_back({0, {sun.direction, sun.angular_diameter, extent, instances, eye_of(view)}});
  }
  for (std::size_t slot = 0; const Light* light : lighting_.casters(view.world)) {
    ++slot;
    if (light->kind != LightKind::directional) continue;
    lights.push_back(
        {slot, {light->direction, light->angular_diameter, extent, instances, eye_of(view)}});
  }
  return lights;
}

Shadows::CameraPlan Shadows::plan_camera(const Work& work, const Sighting& sighting) const {
  const Extent extent = work.scene.extent(sighting.view.world, work.layers);
  const std::span<const glsl::Instance> instances = work.scene.instances();
  const glm::dvec3 eye = eye_of(sighting.view);
  CameraPlan result{.distant = distant_lights(work, sighting.view)};
  const Bounds seen = lighting_.features().lamp_shadows ? seen_box(sighting) : Bounds();
  const int side = lamp_size(sighting.view.size, work.settings);
  for (const Light* light : lighting_.casters(sighting.view.world)) {
    const std::size_t slot = result.slots++;
    if (light->kind == LightKind::directional) continue;
    const Casters casters(extent, instances, light->position.z, eye.z);
    result.lamps.push_back({slot, light, plan_lamp(*light, casters, eye, seen, side)});
    result.faces += std::popcount(result.lamps.back().plan.faces);
  }
  for (CameraPlan::Distant& light : result.distant) {
    const int share = kMostSunTiles / static_cast<int>(result.distant.size());
    light.plan = plan_shadows(sighting, light.frame, std::min(share, ShadowPlan::kMostTiles));
    result.tiles += light.plan.tile_count;
  }
  return result;
}

void Shadows::Maps::open(const Work& work, int its_unit, int side) {
  unit = its_unit;
  const gl::Format format = work.rasterizer.shadow_format();
  cache = &work.caches.try_emplace({format, side, unit}, format, side).first->second;
  cache->require({work.settings.geometry.lod_error, work.settings.geometry.rasterizer, work.layers,
                  work.hidden, work.wind, work.features});
  first_layer = cache->size();
  missing.clear();
}

void Shadows::Maps::make_room(int needed, int cameras) {
  const int side = cache->tiles().size().x;
  // Maps that a roaming camera or light has left behind are dropped once they outnumber those in
  // use.
  const int idle = std::min(kIdleTexels / (side * side), 64);
  if (cache->size() > idle + 4 * needed * cameras || !has_room(needed)) cache->clear();
  first_layer = cache->size();
}

void Shadows::Maps::draw(const Work& work) {
  gl::Texture& layers = cache->tiles();
  if (layers.layers() < std::max(cache->size(), 1)) {
    layers.reserve(std::clamp(cache->size() * 5 / 4, 1, cache->most_tiles()), first_layer > 0);
  }
  if (missing.size() > 0) {
    missing.upload();
    work.rasterizer.draw(
        {glsl::kShadowPass, work.scene, work.features, missing, layers, first_layer});
  }
  layers.bind(unit);
}

int Shadows::draw(const Work& work, int first) {
  const LightFeatures& features = lighting_.features();
  const int left = work.cameras - first;
  tiles_.open(work, glsl::kShadowUnit, sizes_of(work).tile);
  tiles_.make_room(plans_[first].tiles, left);
  faces_.open(work, glsl::kLampShadowUnit, lamp_size(work.views[0].size, work.settings));
  faces_.make_room(plans_[first].faces, left);
  pages_.clear();
  int end = first;
  while (end < work.cameras && tiles_.has_room(plans_[end].tiles) &&
         faces_.has_room(plans_[end].faces)) {
    add_pages(work, end++);
  }
  tiles_.cache->end_picture();
  if (features.sun_shadows || features.distant_shadows) tiles_.draw(work);
  if (features.lamp_shadows) faces_.draw(work);
  work.views.upload();
  lighting_.upload_pages(pages_);
  return end;
}

ShadowPages Shadows::pages_of(const Work& work, int camera, Maps& maps) {
  return {work.views[camera],
          work.views.selection(camera),
          work.settings.geometry.lod_error,
          *maps.cache,
          maps.missing,
          pages_,
          lighting_.first_page()};
}

void Shadows::add_pages(const Work& work, int camera) {
  const CameraPlan& plan = plans_[camera];
  glsl::View& view = work.views[camera];
  const std::size_t start = pages_.size() + plan.slots * glsl::kSlotTexels;
  pages_.resize(start, glm::uvec4(0));
  const auto slot_at = [&](std::size_t slot) { return start - glsl::kSlotTexels * (slot + 1); };
  for (const auto& light : plan.distant) {
    pages_of(work, camera, tiles_).add(light.frame, light.plan, slot_at(light.slot));
  }
  for (const auto& lamp : plan.lamps)
    pages_of(work, camera, faces_).add(*lamp.light, lamp.plan, slot_at(lamp.slot));

  view.first_shadow_page = lighting_.first_page() + static_cast<int>(start);
  if (!lighting_.features().sun_shadows) return;
  const glm::uvec4 sun = pages_[slot_at(0)];
  view.first_shadow_level = static_cast<int>(sun.x);
  view.last_shadow_level = static_cast<int>(sun.y);
  view.shadow_scale = glm::uintBitsToFloat(sun.w);
}

}  // namespace oriel
