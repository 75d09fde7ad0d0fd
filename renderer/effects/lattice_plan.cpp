#include "renderer/effects/lattice_plan.hpp"

#include <algorithm>
#include <cmath>

namespace oriel {
namespace {

/// Of a larger scene, so many are looked at.
constexpr std::uint64_t kMostBodiesSampled = 2048;
/// Of a level's longest side, over that of the one before.
constexpr double kLevelGrowth = 4;
/// Of its longest side: the room around what the finest level is for.
constexpr double kLevelMargin = 0.3;

struct Region {
  glm::dvec3 low{Extent::kFar};
  glm::dvec3 high{-Extent::kFar};

  static Region around(const glm::dvec3& center, const glm::dvec3& reach) {
    return {center - reach, center + reach};
  }

  bool is_empty() const { return glm::any(glm::greaterThan(low, high)); }
  glm::dvec3 center() const { return (low + high) / 2.0; }
  double longest() const { return std::max({high.x - low.x, high.y - low.y, high.z - low.z}); }
  Region operator|(const Region& b) const { return {glm::min(low, b.low), glm::max(high, b.high)}; }
  Region operator&(const Region& b) const { return {glm::max(low, b.low), glm::min(high, b.high)}; }
  bool operator==(const Region&) const = default;
};

Region region_of(const glsl::Instance& body) {
  const std::uint32_t kind = body.flags & glsl::kKindMask;
  glm::vec3 reach(body.radius);
  if (kind != glsl::kMesh && kind != glsl::kCapsule) {
    reach = glm::min(reach, glm::abs(body.axis_x) + glm::abs(body.axis_y) +
                                glm::abs(body.axis_z) * (kind == glsl::kPlane ? 0.0F : 1.0F));
  }
  return Region::around(center_of(body), glm::dvec3(reach));
}

/// Sizes come in steps, so that a lattice stays put while its bodies move a little.
double next_step(double size, double steps_in_octave) {
  return std::exp2(std::ceil(std::log2(size) * steps_in_octave) / steps_in_octave);
}

struct Bodies {
  /// Those that cast shadows, or a sample of them; without the largest, unless it is alone.
  std::vector<const glsl::Instance*> sample;
  /// Without and with the floor, which is the largest if it dwarfs the rest.
  Region content;
  Region whole;
  glm::dvec3 anchor{0};
};

Bodies find_bodies(std::span<const glsl::Instance> instances, const Selection& selection,
                   const Extent& extent) {
  std::uint64_t count = 0;
  for (const Selection::Run& run : selection.runs) count += run.count;
  Bodies bodies;
  // Odd, so that it falls in step with few grids.
  const std::uint64_t stride =
      count <= kMostBodiesSampled ? 1 : (count / kMostBodiesSampled + 1) | 1;
  const auto add = [&](const glsl::Instance& body) {
    if (body.radius > 0 && (body.flags & glsl::kShadowless) == 0) bodies.sample.push_back(&body);
  };
  std::uint64_t next = 0;
  for (const Selection::Run& run : selection.runs) {
    for (; next < run.count; next += stride) {
      const std::uint32_t index = run[static_cast<std::uint32_t>(next)];
      if (stride == 1 || index != extent.largest) add(instances[index]);
    }
    next -= run.count;
  }
  if (stride > 1 && extent.largest_radius > 0) {
    add(instances[extent.largest]);
    bodies.whole = {extent.low, extent.high};
  }
  if (bodies.sample.empty()) return bodies;

  const auto largest = std::ranges::max_element(bodies.sample, {}, &glsl::Instance::radius);
  for (const glsl::Instance* body : bodies.sample) {
    if (body != *largest) bodies.content = bodies.content | region_of(*body);
  }
  bodies.anchor = center_of(**largest);
  bodies.whole = bodies.whole | bodies.content | region_of(**largest);
  if (bodies.content.is_empty() || (*largest)->radius < 1.5 * bodies.content.longest()) {
    bodies.content = bodies.content | region_of(**largest);
  }
  if (bodies.sample.size() > 1) bodies.sample.erase(largest);
  return bodies;
}

/// The content, or the part of it that fills most of a view's picture.
Region region_in_focus(const Bodies& bodies, const glsl::View& view) {
  const glm::dvec3 eye = eye_of(view);
  const double across =
      std::max(view.size.x * glm::length(view.ray_x), view.size.y * glm::length(view.ray_y));
  struct Seen {
    glm::dvec3 center;
    /// Of the picture, at the body's distance; or what it would take to show it.
    double width;
    double weight;
  };
  std::vector<Seen> seen;
  double total = 0;
  for (const glsl::Instance* body : bodies.sample) {
    const glm::dvec3 center = center_of(*body);
    const double width = std::max(
        {view.orthographic != 0 ? across : std::min(across, 1.0) * glm::distance(center, eye),
         glm::length(glm::cross(center - eye, glm::dvec3(view.forward))), 2.0 * body->radius});
    const bool shows = glsl::ViewMath{view}.in_view(glm::vec3(center - eye), body->radius);
    // One that fills the picture is more likely the setting than the subject.
    const double share = std::min(body->radius / width, 0.05);
    seen.push_back({center, width, share * share * (shows ? 1 : 0.01)});
    total += seen.back().weight;
  }
  // The nearer half of what it sees.
  std::ranges::stable_sort(seen, {}, &Seen::width);
  glm::dvec3 sum(0);
  double weight = 0;
  double width = 0;
  for (auto body = seen.begin(); body != seen.end() && (weight < total / 2 || body->width == width);
       ++body) {
    sum += body->weight * (body->center - eye);
    weight += body->weight;
    width = body->width;
  }
  if (!(weight > 0) || bodies.content.longest() <= 3 * width) return bodies.content;

  const double reach = next_step(0.6 * width, 2);
  const glm::dvec3 steps = glm::round((eye + sum / weight - bodies.anchor) * (4 / reach));
  const Region near = Region::around(bodies.anchor + steps * (reach / 4), glm::dvec3(reach));
  Region held;
  for (const glsl::Instance* body : bodies.sample) {
    const Region part = region_of(*body) & near;
    if (!part.is_empty() && body->radius <= width / 2) held = held | part;
  }
  return held.is_empty() ? near & bodies.whole : held;
}

LatticePlace place_level(const Region& region, const Bodies& bodies, double least_cell) {
  const double cell = next_step(least_cell, 3);
  // No face of a scene that is built of round numbers then meets a centre, or a row of them.
  const glm::dvec3 origin = bodies.anchor - cell * glm::dvec3(0.131, 0.073, 0.107);
  const glm::dvec3 first = glm::floor((region.low - origin) / cell) - 1.0;
  const glm::dvec3 end = glm::ceil((region.high - origin) / cell) + 1.0;
  return {origin + first * cell, cell,
          glm::ivec3(glm::ceil((end - first) / double{glsl::kBrickSide})),
          glm::greaterThan(region.low, bodies.whole.low),
          glm::lessThan(region.high, bodies.whole.high)};
}

}  // namespace

LatticePlan plan_lattice(std::span<const glsl::Instance> instances, const Selection& selection,
                         const Extent& extent, const glsl::View& view, int resolution) {
  Bodies bodies = find_bodies(instances, selection, extent);
  Region region = bodies.sample.empty() ? Region() : region_in_focus(bodies, view);
  // Where doubles no longer tell a body's sides apart, there is nothing to draw either.
  if (region.is_empty() || !(region.longest() > 1e-12 * glm::length(region.center()) + 1e-15)) {
    region = bodies.whole = Region::around(bodies.anchor = {}, glm::dvec3(1));
  }
  const glm::dvec3 center = region.center();
  bodies.whole = bodies.whole & Region::around(center, glm::dvec3(1e4 * region.longest()));
  const double margin = kLevelMargin * region.longest();
  region = Region{region.low - margin, region.high + margin} & bodies.whole;

  const glm::dvec3 size = region.high - region.low;
  LatticePlan plan{place_level(
      region, bodies,
      std::max(std::cbrt(size.x * size.y * size.z), region.longest() / 2.5) / resolution)};
  while (region != bodies.whole) {
    const bool last = plan.size() + 1 == glsl::kMostLatticeLevels;
    const glm::dvec3 reach(kLevelGrowth / 2 * region.longest());
    region = last ? bodies.whole : Region::around(center, reach) & bodies.whole;
    const int cells = std::min(resolution, 64) / static_cast<int>(plan.size());
    plan.push_back(
        place_level(region, bodies, std::max(1.5 * plan.back().cell, region.longest() / cells)));
  }
  return plan;
}

}  // namespace oriel
