#include "renderer/lighting/shadow_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "protocol/materials/air_records.hpp"
#include "renderer/gl/context.hpp"

namespace oriel {
namespace {

/// The page table has six bits for a window's columns and rows.
constexpr double kWidestWindow = 63;
/// Texels from 1e-12 to 1e15 m keep every product within a float.
constexpr int kFinestLevel = -40;
constexpr int kCoarsestLevel = 50;

/// A part of sun space in which the camera sees surfaces that want one level.
struct SeenPatch {
  int level;
  Bounds box;
  /// Where it is seen; negative for air.
  int block = -1;
};

/// Every ray of a block of pixels, in sun space, from the eye.
struct Beam {
  glm::vec3 origin{0};
  glm::vec3 origin_reach{0};
  glm::vec3 direction{0};
  glm::vec3 direction_reach{0};

  Bounds between(float t0, float t1) const {
    const glm::vec3 a = origin + t0 * direction;
    const glm::vec3 b = origin + t1 * direction;
    const glm::vec3 a_reach = origin_reach + t0 * direction_reach;
    const glm::vec3 b_reach = origin_reach + t1 * direction_reach;
    return {glm::min(a - a_reach, b - b_reach), glm::max(a + a_reach, b + b_reach)};
  }
};

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(1023 + exponent) << 52);
}

int exponent_of(float value) {
  return static_cast<int>(std::bit_cast<std::uint32_t>(value) >> 23) - 127;
}

/// All of a camera's air, level by level, as shaders/atmosphere/fog_cells.comp looks it up.
void add_air(std::vector<SeenPatch>& patches, const Sighting& sighting, const Beam& beam) {
  const auto& [range, coarseness] = sighting.air;
  const float scale = sighting.view.shadow_scale;
  if (sighting.view.orthographic != 0) {
    patches.push_back({exponent_of(scale) + coarseness, beam.between(0, range)});
    return;
  }
  float from = 0;
  const int first = exponent_of(glsl::kNearestAirShadows * range * scale * 0.9999F);
  for (int level = std::clamp(first, kFinestLevel, kCoarsestLevel); from < range; ++level) {
    const float to = std::min(static_cast<float>(power_of_two(level + 1)) / scale, range);
    // The nearest air's level may be either of two, as the device rounds.
    patches.push_back({level + coarseness, beam.between(level <= first + 1 ? 0 : from, to)});
    from = to;
  }
}

std::vector<SeenPatch> visible_patches(const Sighting& sighting, const glm::mat3& axes) {
  const auto& [view, lens, sizes, ranges, air] = sighting;
  const glm::mat3 rays = glm::transpose(axes) * glm::mat3(view.ray_x, view.ray_y, view.ray_0);
  const glm::mat3 reach(glm::abs(rays[0]), glm::abs(rays[1]), glm::abs(rays[2]));
  const bool orthographic = view.orthographic != 0;
  std::vector<SeenPatch> patches;
  patches.reserve(2 * ranges.size());
  const auto beam_of = [&, &forward = view.forward](const LensMap::RayBox& box) {
    const Beam beam{.direction = rays * (box.low + box.high) / 2.0F,
                    .direction_reach = reach * (box.high - box.low) / 2.0F};
    return orthographic ? Beam{beam.direction, beam.direction_reach, forward * axes} : beam;
  };
  if (air.range > 0) {
    LensMap::RayBox all{{-1, -1, 1}, {view.size, 1}};
    if (lens != nullptr) {
      all = lens->block_rays()[ranges.size() / 2];
      for (const LensMap::RayBox& box : lens->block_rays()) {
        all = {glm::min(all.low, box.low), glm::max(all.high, box.high)};
      }
    }
    add_air(patches, sighting, beam_of(all));
  }
  for (int index = 0; index < static_cast<int>(ranges.size()); ++index) {
    const DepthRange& range = ranges[index];
    if (range.levels == 0) continue;
    // The margin holds every sample, and the view is that of the first.
    const glm::vec2 corner =
        glm::ivec2(index % sizes.blocks.x, index / sizes.blocks.x) * sizes.block;
    const glm::vec2 end = glm::min(corner + static_cast<float>(sizes.block), view.size);
    const LensMap::RayBox box =
        lens != nullptr ? lens->block_rays()[index] : LensMap::RayBox{{corner - 1.0F, 1}, {end, 1}};
    const Beam beam = beam_of(box);

    const float t0 = view.near + range.least;
    const float t1 = view.near + range.greatest;
    if (orthographic) {
      patches.push_back({exponent_of(view.shadow_scale), beam.between(t0, t1), index});
      continue;
    }
    // The device may have rounded a depth to the other side of a level's edge.
    const int first = std::max(exponent_of(t0 * view.shadow_scale * 0.9999F), kFinestLevel);
    const int last = std::min(exponent_of(t1 * view.shadow_scale * 1.0001F), kCoarsestLevel);
    for (int level = first; level <= last; ++level) {
      if ((range.levels >> (level & 31) & 1) == 0) continue;
      const float from = static_cast<float>(power_of_two(level)) / view.shadow_scale;
      patches.push_back({level, beam.between(std::max(t0, from), std::min(t1, 2 * from)), index});
    }
  }
  return patches;
}

/// Widens each patch by the penumbrae that may reach it, and adds the coarser ones that wide
/// penumbrae read. `top` is the casters' greatest height above the eye.
void add_penumbrae(std::vector<SeenPatch>& patches, int coarsening, double top, double spread) {
  const std::size_t seen = patches.size();
  for (std::size_t i = 0; i < seen; ++i) {
    const SeenPatch patch = patches[i];
    const double texel = power_of_two(patch.level + coarsening);
    const double reach = std::clamp(glsl::kSearchMargin * (top - patch.box.low.z) * spread,
                                    2 * texel, glsl::kWidestPenumbra * texel);
    const auto widened = [&](double by) {
      const glm::dvec3 margin(by + texel, by + texel, 0);
      return Bounds{patch.box.low - margin, patch.box.high + margin};
    };
    const double narrow = glsl::kNarrowPenumbra * texel;
    patches[i].box = widened(std::min(reach, narrow));
    if (reach > 0.99 * narrow)
      patches.push_back({patch.level + glsl::kWideLevels, widened(reach), patch.block});
  }
}

/// Nothing if the tiles would be too many at this coarseness.
std::optional<ShadowPlan> cover(std::vector<SeenPatch> patches, int coarsening, int pitch,
                                const glm::dvec3& eye, const SunFrame& frame, int most_tiles) {
  if (frame.spread > 0) add_penumbrae(patches, coarsening, frame.high.z - eye.z, frame.spread);
  // Turns each patch into tiles across the light and texels along it, and drops those that no
  // caster can shade. The margins are for the step off the surface, and for the filter.
  std::erase_if(patches, [&](SeenPatch& patch) {
    const double texel = power_of_two(patch.level += coarsening);
    const glm::dvec3 low = patch.box.low + eye;
    const glm::dvec3 high = patch.box.high + eye;
    const glm::dvec2 from = glm::max(glm::dvec2(low) - texel, glm::dvec2(frame.low) - 3 * texel);
    const glm::dvec2 to = glm::min(glm::dvec2(high) + texel, glm::dvec2(frame.high) + 3 * texel);
    const double scale = 1 / (texel * pitch);
    patch.box = {{glm::floor(from * scale + 0.5), low.z / texel},
                 {glm::floor(to * scale + 0.5), high.z / texel}};
    return !(from.x <= to.x && from.y <= to.y);
  });
  ShadowPlan plan{.coarsening = coarsening};
  if (patches.empty()) return plan;

  // Levels that are seen but not shaded get empty windows, as do the two beyond the ends, which
  // stand for all others.
  const auto [finest, coarsest] =
      std::minmax_element(patches.begin(), patches.end(),
                          [](const SeenPatch& a, const SeenPatch& b) { return a.level < b.level; });
  plan.first_level = finest->level - 1;
  std::vector<Bounds> bounds(coarsest->level + 2 - plan.first_level);
  for (const SeenPatch& patch : patches) bounds[patch.level - plan.first_level].add(patch.box);
  for (const Bounds& box : bounds) {
    ShadowPlan::Window& window = plan.windows.emplace_back();
    if (box.low.x > box.high.x) continue;
    const glm::dvec3 size = box.high - box.low + 1.0;
    if (!(std::max(size.x, size.y) <= kWidestWindow && size.z <= 2 * ShadowPlan::kDepthStep))
      return {};
    window = {.first_tile = box.low,
              .tiles = size,
              .depth = std::round((box.low.z + box.high.z) / 2 / ShadowPlan::kDepthStep)};
    window.needed.resize(static_cast<std::size_t>(size.x * size.y));
  }

  for (const SeenPatch& patch : patches) {
    ShadowPlan::Window& window = plan.windows[patch.level - plan.first_level];
    const glm::ivec2 first = glm::dvec2(patch.box.low) - window.first_tile;
    const glm::ivec2 last = glm::dvec2(patch.box.high) - window.first_tile;
    for (int y = first.y; y <= last.y; ++y) {
      for (int x = first.x; x <= last.x; ++x) {
        auto needed = window.needed[y * window.tiles.x + x];
        if (!needed && ++plan.tile_count > most_tiles) return {};
        needed = true;
      }
    }
  }
  return plan;
}

}  // namespace

ShadowSizes::ShadowSizes(glm::ivec2 picture)
    : tile(static_cast<int>(std::clamp(
          std::bit_floor(static_cast<unsigned>(std::max(picture.x, picture.y))) / 4, 64U, 512U))),
      pitch(tile - 2 * glsl::kShadowBorder),
      // Smaller ones spare llvmpipe more shading than they cost to plan.
      block(tile >= 256 && !gl::current_context()->on_cpu ? 64 : 32),
      blocks((picture + block - 1) / block) {}

Bounds seen_box(const Sighting& sighting) {
  Bounds box;
  for (const SeenPatch& patch : visible_patches(sighting, glm::mat3(1))) box.add(patch.box);
  return {box.low + eye_of(sighting.view), box.high + eye_of(sighting.view)};
}

ShadowPlan plan_shadows(const Sighting& sighting, const SunFrame& frame, int most_tiles) {
  if (frame.low.x > frame.high.x) return {};
  const std::vector<SeenPatch> patches = visible_patches(sighting, frame.axes);
  const glm::dvec3 eye = frame.to_sun_space(eye_of(sighting.view));
  for (int coarsening = 0; coarsening < 32; ++coarsening) {
    auto plan = cover(patches, coarsening, sighting.sizes.pitch, eye, frame, most_tiles);
    if (plan) return *std::move(plan);
  }
  return {};
}

void mark_shaded(const Sighting& sighting, const SunFrame& frame, const ShadowPlan& plan,
                 std::span<BlockNeeds> blocks) {
  if (frame.low.x > frame.high.x) return;
  std::vector<SeenPatch> patches = visible_patches(sighting, frame.axes);
  const glm::dvec3 eye = frame.to_sun_space(eye_of(sighting.view));
  if (frame.spread > 0) add_penumbrae(patches, plan.coarsening, frame.high.z - eye.z, frame.spread);
  // Along the light the casters' box is a hexagon, with a side along each of the world's axes.
  const glm::dmat3 world_axes = glm::transpose(frame.axes);
  const glm::dvec3 half = (frame.casters.high - frame.casters.low) / 2.0;
  const glm::dvec3 middle = (frame.low + frame.high) / 2.0 - eye;
  for (const SeenPatch& patch : patches) {
    if (patch.block < 0) continue;
    // For the step off the surface, and for the filter.
    const double margin = 4 * power_of_two(patch.level + plan.coarsening);
    const glm::dvec3 reach = (patch.box.high - patch.box.low) / 2.0 + margin;
    const glm::dvec3 away = (patch.box.low + patch.box.high) / 2.0 - middle;
    const auto lies_beyond = [&](int side) {
      const glm::dvec3 across(-world_axes[side].y, world_axes[side].x, 0);
      return std::abs(glm::dot(across, away)) >
             glm::dot(glm::abs(across), reach) + glm::dot(glm::abs(across * world_axes), half);
    };
    if (lies_beyond(0) || lies_beyond(1) || lies_beyond(2)) continue;
    blocks[patch.block] = BlockNeeds::everything;
  }
}

}  // namespace oriel
