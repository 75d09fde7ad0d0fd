#include "renderer/lighting/shadow_pages.hpp"

#include <algorithm>
#include <cmath>

#include "renderer/lighting/cube.hpp"
#include "schemas/light.hpp"

namespace oriel {
namespace {

glsl::View tile_view(const ShadowCache::TileKey& key, const SunFrame& frame, int side,
                     float lod_error) {
  const double texel = std::ldexp(1.0, key.part);
  const int pitch = side - 2 * glsl::kShadowBorder;
  const glm::dvec3 center(key.place[0] * pitch, key.place[1] * pitch,
                          key.place[2] * ShadowPlan::kDepthStep);
  return view_along_light(frame, center, texel, side, lod_error);
}

glm::uvec4 texel_of(const glm::dvec3& three, double last) {
  return glm::floatBitsToUint(glm::vec4(three, last));
}

}  // namespace

void ShadowPages::add(const SunFrame& frame, const ShadowPlan& plan, std::size_t slot) const {
  const int side = cache.tiles().size().x;
  const std::size_t start = pages.size();
  // A plan with no tiles still has one window, which is empty.
  const int levels = std::max(static_cast<int>(plan.windows.size()), 1);
  pages.resize(start + levels, glm::uvec4(0));
  const glm::dvec3 eye = frame.to_sun_space(eye_of(view)) + glm::dvec3(0, 0, frame.casters.slack);
  pages[slot] = {plan.first_level, plan.first_level + levels - 1, first_page + start,
                 glm::floatBitsToUint(std::ldexp(view.shadow_scale, plan.coarsening))};
  pages[slot + 1] = texel_of(frame.axes[0], frame.high.z - eye.z);
  pages[slot + 2] = texel_of(frame.axes[1], frame.spread);

  for (int i = 0; i < static_cast<int>(plan.windows.size()); ++i) {
    const ShadowPlan::Window& window = plan.windows[i];
    const int level = plan.first_level + i;
    const glm::dvec3 corner((window.first_tile - 0.5) * (side - 2.0 * glsl::kShadowBorder),
                            window.depth * ShadowPlan::kDepthStep);
    pages[start + i] = {glm::floatBitsToUint(glm::vec3(eye * std::ldexp(1.0, -level) - corner)),
                        (pages.size() - start) | window.tiles.x << 20 |
                            static_cast<std::uint32_t>(window.tiles.y) << 26};
    for (int page = 0; page < static_cast<int>(window.needed.size()); ++page) {
      glm::uvec4& entry = pages.emplace_back(0);
      if (!window.needed[page]) continue;
      const glm::ivec2 place(page % window.tiles.x, page / window.tiles.x);
      const glm::dvec2 tile = window.first_tile + glm::dvec2(place);
      const ShadowCache::TileKey key{view.world,
                                     frame.casters.skipped_instance,
                                     {frame.direction.x, frame.direction.y, frame.direction.z},
                                     level,
                                     {tile.x, tile.y, window.depth}};
      const glsl::View tile_sight = tile_view(key, frame, side, lod_error);
      const auto [layer, is_new] = cache.find_or_add(key, tile_sight);
      entry.x = layer + 1;
      if (is_new) missing.add(tile_sight, selection);
    }
  }
}

void ShadowPages::add_expected(const SunFrame& frame) const {
  const std::array direction{frame.direction.x, frame.direction.y, frame.direction.z};
  for (const ShadowCache::TileKey& key :
       std::ranges::equal_range(cache.expected(), view.world, {}, &ShadowCache::TileKey::world)) {
    if (key.direction != direction || key.skipped_instance != frame.casters.skipped_instance)
      continue;
    const glsl::View tile_sight = tile_view(key, frame, cache.tiles().size().x, lod_error);
    if (cache.add_expected(key, tile_sight)) missing.add(tile_sight, selection);
  }
}

void ShadowPages::add(const Light& light, const LampPlan& plan, std::size_t slot) const {
  pages[slot] = texel_of(plan.axes[2], plan.is_cube ? -plan.focal : plan.focal);
  pages[slot + 1] = texel_of(plan.axes[0], plan.near);
  pages[slot + 2] = texel_of({0, 0, 0}, plan.slack);
  for (int face = 0; face < 6; ++face) {
    if ((plan.faces >> face & 1) == 0) continue;
    Camera camera = square_camera(cube_face_axes(plan.axes, face), light.position,
                                  cache.tiles().size().x, plan.focal);
    camera.near = plan.near;
    camera.far = plan.far;
    glsl::View face_view = make_view(camera, {}, lod_error);
    face_view.skipped_instance = plan.skipped_instance;
    const auto [layer, is_new] =
        cache.find_or_add({view.world,
                           plan.skipped_instance,
                           {plan.direction.x, plan.direction.y, plan.direction.z},
                           face,
                           {light.position.x, light.position.y, light.position.z},
                           {plan.focal, plan.near, plan.far}},
                          face_view);
    pages[slot + 2][face / 2] |= (layer + 1U) << 16 * (face % 2);
    if (is_new) missing.add(face_view, selection);
  }
}

}  // namespace oriel
