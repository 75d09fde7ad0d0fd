#include "renderer/lighting/sun_shadows.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include "schemas/settings.hpp"

namespace oriel {
namespace {

ShadowSizes sizes_of(const SunShadows::Work& work) { return ShadowSizes(work.views[0].size); }

glsl::View tile_view(const ShadowCache::TileKey& key, const SunFrame& frame,
                     const ShadowSizes& sizes, float lod_error) {
  const double texel = std::ldexp(1.0, key.level);
  const glm::dvec3 center(key.x * sizes.pitch, key.y * sizes.pitch,
                          key.depth * ShadowPlan::kDepthStep);
  const glm::dvec3 eye = frame.anchor + frame.axes * center * texel;
  const double middle = (sizes.tile - 1) / 2.0;
  Camera camera{.projection = Projection::orthographic,
                .width = static_cast<std::uint32_t>(sizes.tile),
                .height = static_cast<std::uint32_t>(sizes.tile),
                .K = {1 / texel, 0, middle, 0, 1 / texel, middle, 0, 0, 1}};
  for (int row = 0; row < 3; ++row) {
    const std::array values{frame.axes[0][row], frame.axes[1][row], -frame.axes[2][row], eye[row]};
    std::copy(values.begin(), values.end(),
              &camera.world_from_camera[4 * static_cast<std::size_t>(row)]);
  }
  glsl::View view = make_view(camera, {}, lod_error);
  // Depth is one half at the tile's eye and rises toward the sun, from any distance.
  view.near = -1e30F;
  view.far = static_cast<float>(texel * glsl::kShadowDepthRange / 2);
  view.depth_scale = -0.5F / view.far;
  view.depth_bias = 0.5F;
  view.skipped_instance = frame.skipped_instance;
  return view;
}

int tile_count(const ShadowPlan& plan) {
  std::ptrdiff_t count = 0;
  for (const auto& window : plan.windows)
    count += std::count(window.needed.begin(), window.needed.end(), true);
  return static_cast<int>(count);
}

}  // namespace

float SunShadows::scale_for(const Camera& camera, const Settings& settings) {
  // Rounding down to a level halves a texel at most, so it starts out too wide by the root of that.
  return static_cast<float>(std::numbers::sqrt2 /
                            (std::max(camera.K[0], camera.K[4]) * settings.shadows.detail));
}

void SunShadows::measure(const Work& work) {
  const ShadowSizes sizes = sizes_of(work);
  ranges_.reserve(sizeof(DepthRange) * sizes.blocks.x * sizes.blocks.y * work.cameras);
  ranges_.bind_storage(glsl::kResultStorage);
  gl::barrier();
  device_.programs().use({"lighting/depth_ranges.comp"},
                         gl::Options()
                             .set("BLOCK", sizes.block)
                             .set("BLENDING", work.features.has(Features::kBlended)));
  glUniform1i(0, work.views.size());
  glDispatchCompute(sizes.blocks.x, sizes.blocks.y, work.cameras);
  gl::barrier();
  measured_.emplace();
}

void SunShadows::plan(const Work& work) {
  const glm::dmat3 axes = sun_axes(work.settings.sun.direction);
  plans_.clear();
  for (int camera = 0; camera < work.cameras; ++camera) {
    const glsl::View& view = work.views[camera];
    const Extent extent = work.scene.extent(view.world, work.layers);
    plans_.push_back({SunFrame(axes, extent, work.scene.instances(), eye_of(view))});
  }
  measured_->wait();
  const ShadowSizes sizes = sizes_of(work);
  const auto blocks = static_cast<std::size_t>(sizes.blocks.x) * sizes.blocks.y;
  const auto* ranges = reinterpret_cast<const DepthRange*>(ranges_.mapped());
  for (int camera = 0; camera < work.cameras; ++camera) {
    plans_[camera].plan = plan_shadows(work.views[camera], work.lens, sizes,
                                       {ranges + camera * blocks, blocks}, plans_[camera].frame);
  }
}

int SunShadows::draw(const Work& work, int first) {
  const gl::Format format = work.rasterizer.shadow_format();
  const int tile_size = sizes_of(work).tile;
  ShadowCache& cache =
      work.caches.try_emplace({format, tile_size}, format, tile_size).first->second;
  cache.require({work.settings.sun.direction, work.settings.geometry.lod_error, work.layers,
                 work.hidden, work.wind});
  // Tiles that a roaming camera has left behind are dropped once they outnumber those in use.
  if (cache.size() > std::min(64 + 4 * tile_count(plans_[first].plan) * (work.cameras - first),
                              cache.most_tiles() - ShadowPlan::kMostTiles)) {
    cache.clear();
  }

  const int first_layer = cache.size();
  pages_.clear();
  tile_views_.clear();
  int end = first;
  while (end < work.cameras && cache.size() + tile_count(plans_[end].plan) <= cache.most_tiles()) {
    add_pages(work, end++, cache);
  }
  if (cache.tiles().layers() < std::max(cache.size(), 1)) {
    cache.tiles().reserve(std::clamp(cache.size() * 5 / 4, 1, cache.most_tiles()), first_layer > 0);
  }
  if (tile_views_.size() > 0) {
    tile_views_.upload();
    work.rasterizer.draw(
        {glsl::kShadowPass, work.scene, work.features, tile_views_, cache.tiles(), first_layer});
  }
  work.views.upload();
  page_table_.assign(pages_);
  page_table_.bind(glsl::kShadowPageUnit);
  cache.tiles().bind(glsl::kShadowUnit);
  return end;
}

void SunShadows::add_pages(const Work& work, int camera, ShadowCache& cache) {
  const auto& [frame, plan] = plans_[camera];
  const ShadowSizes sizes = sizes_of(work);
  glsl::View& view = work.views[camera];
  const std::size_t start = pages_.size();
  // A plan with no tiles still has one window, which is empty.
  const int levels = std::max(static_cast<int>(plan.windows.size()), 1);
  pages_.resize(start + levels);
  view.shadow_scale = std::ldexp(view.shadow_scale, plan.coarsening);
  view.first_shadow_level = plan.first_level;
  view.last_shadow_level = plan.first_level + levels - 1;
  view.first_shadow_page = static_cast<int>(start);

  const glm::dvec3 eye = frame.to_sun_space(eye_of(view)) + glm::dvec3(0, 0, frame.slack);
  for (int i = 0; i < static_cast<int>(plan.windows.size()); ++i) {
    const ShadowPlan::Window& window = plan.windows[i];
    const int level = plan.first_level + i;
    const glm::dvec3 corner((window.first_tile - 0.5) * static_cast<double>(sizes.pitch),
                            window.depth * ShadowPlan::kDepthStep);
    pages_[start + i] = {glm::floatBitsToUint(glm::vec3(eye * std::ldexp(1.0, -level) - corner)),
                         (pages_.size() - start) | window.tiles.x << 20 |
                             static_cast<std::uint32_t>(window.tiles.y) << 26};
    for (int page = 0; page < static_cast<int>(window.needed.size()); ++page) {
      glm::uvec4& entry = pages_.emplace_back(0);
      if (!window.needed[page]) continue;
      const glm::ivec2 place(page % window.tiles.x, page / window.tiles.x);
      const glm::dvec2 tile = window.first_tile + glm::dvec2(place);
      const ShadowCache::TileKey key{view.world,  frame.skipped_instance, level, tile.x, tile.y,
                                     window.depth};
      const auto [layer, is_new] = cache.find_or_add(key);
      entry.x = layer + 1;
      if (is_new) {
        tile_views_.add(tile_view(key, frame, sizes, work.settings.geometry.lod_error),
                        work.views.selection(camera));
      }
    }
  }
}

}  // namespace oriel
