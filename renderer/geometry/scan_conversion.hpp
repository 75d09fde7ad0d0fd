#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <glm/glm.hpp>

#include "renderer/geometry/lanes.hpp"

// Which pixels a triangle covers, and how deep. As in OpenGL, corners snap to 1/256 of a pixel and
// a pixel on an edge belongs to one side, so triangles that share corners leave no crack.
namespace oriel::scan {

inline constexpr int kFractionBits = 8;
inline constexpr int kOne = 1 << kFractionBits;

/// Homogeneous pixel coordinates, and the depth.
struct Points {
  Four x, y, w, t;

  glm::vec4 operator[](int lane) const { return {x[lane], y[lane], w[lane], t[lane]}; }
};

struct Corner {
  glm::ivec2 place;
  float depth;
};

struct Corners {
  FourInts x, y;
  Four depth;
  /// Where it is not, the rest means nothing.
  FourInts in_volume;

  Corner operator[](int lane) const { return {{x[lane], y[lane]}, depth[lane]}; }
};

/// What can be scanned: all that is beyond the near plane, and not so far aside as to overflow.
struct Volume {
  static constexpr float kReach = 1 << 15;

  /// As in `glsl::View`.
  float near;
  float depth_scale;
  float depth_bias;

  Corners snapped(const Points& p, float reach = kReach) const {
    const Four rate = 1 / p.w;
    const Four most = reach * p.w;
    const FourInts inside =
        (p.t >= near) & (p.x < most) & (-p.x < most) & (p.y < most) & (-p.y < most);
    const auto snap = [&](Four value) {
      const Four rounded = value * (kOne * rate) + (value < 0 ? Four{} - 0.5F : Four{} + 0.5F);
      return __builtin_convertvector(inside ? rounded : Four{}, FourInts);
    };
    return {snap(p.x), snap(p.y), (depth_scale * p.t + depth_bias) * rate, inside};
  }

  /// Each plane adds a corner at most, if rounding leaves the polygon convex; else half as many.
  struct Polygon {
    std::array<Corner, 24> corners;
    int count;
  };
  Polygon clipped(const std::array<glm::vec4, 3>& triangle) const;
};

/// Twice the area of the triangle from a to b to p, with p moving from pixel to pixel. It is not
/// negative where p is inside.
struct Edge {
  Edge(glm::i64vec2 a, glm::i64vec2 b, glm::i64vec2 pixel)
      : across((a.y - b.y) * kOne), down((b.x - a.x) * kOne) {
    const bool owns_its_line = across > 0 || (across == 0 && down > 0);
    value = down * pixel.y + across * pixel.x + a.x * b.y - a.y * b.x - (owns_its_line ? 0 : 1);
  }

  /// From the first pixel.
  std::int64_t at(int x, int y) const { return value + across * x + down * y; }

  std::int64_t across;
  std::int64_t down;
  std::int64_t value;
};

/// A bit for each of 4x4 pixels, row by row, up to `last`. The edges must fit in 32 bits.
inline unsigned covered_block(const std::array<Edge, 3>& edges, glm::ivec2 last) {
  std::array<FourInts, 4> outside{};
  for (const Edge& edge : edges) {
    const auto across = static_cast<int>(edge.across);
    FourInts row = FourInts{0, across, 2 * across, 3 * across} + static_cast<int>(edge.value);
    for (FourInts& each : outside) {
      each |= row;
      row += static_cast<int>(edge.down);
    }
  }
  FourInts bits{};
  for (int y = 0; y < 4; ++y) bits |= (outside[y] >= 0) & FourInts{1, 2, 4, 8} << 4 * y;
  return joined(bits) & 0x1111 * ((2 << last.x) - 1) & ((16 << 4 * last.y) - 1);
}

/// The first and last covered pixel of a row, up to `last`.
inline glm::ivec2 covered_run(const std::array<Edge, 3>& edges, int y, int last) {
  std::int64_t from = 0;
  std::int64_t to = last;
  for (const Edge& edge : edges) {
    const std::int64_t value = edge.at(0, y);
    if (edge.across > 0) {
      from = std::max(from, (edge.across - 1 - value) / edge.across);
    } else if (value < 0) {
      to = -1;
    } else if (edge.across < 0) {
      to = std::min(to, value / -edge.across);
    }
  }
  return {std::min(from, to + 1), to};
}

/// False for most of the triangles of which `triangle` would visit no pixel.
inline FourInts may_cover(const Corners& a, const Corners& b, const Corners& c,
                          const glm::ivec4& within, int hidden) {
  const auto spans_pixel = [](FourInts p, FourInts q, FourInts r, int from, int to) {
    const auto least = [](FourInts u, FourInts v) { return u < v ? u : v; };
    const FourInts first = (least(p, least(q, r)) + (kOne - 1)) >> kFractionBits;
    const FourInts last = -least(-p, least(-q, -r)) >> kFractionBits;
    return (first <= last) & (first <= to) & (last >= from);
  };
  // Rounding may make two of these equal, but never changes which is greater.
  const auto product = [](FourInts p, FourInts q) {
    return __builtin_convertvector(p, Four) * __builtin_convertvector(q, Four);
  };
  const Four ahead = product(b.x - a.x, c.y - a.y);
  const Four behind = product(b.y - a.y, c.x - a.x);
  const FourInts turned_away = hidden > 0   ? ahead > behind
                               : hidden < 0 ? ahead < behind
                                            : FourInts{};
  return spans_pixel(a.x, b.x, c.x, within.x, within.z) &
         spans_pixel(a.y, b.y, c.y, within.y, within.w) & ~turned_away;
}

/// Calls `visit(x, y, depth)` for each pixel of the triangle from the first to the last of
/// `within`. With a `hidden` of 1 or -1, one whose area has that sign covers nothing.
template <class Visit>
void triangle(Corner a, Corner b, Corner c, const glm::ivec4& within, int hidden, Visit visit) {
  const glm::ivec2 least = glm::min(a.place, glm::min(b.place, c.place));
  const glm::ivec2 most = glm::max(a.place, glm::max(b.place, c.place));
  const glm::ivec2 first = glm::max((least + (kOne - 1)) >> kFractionBits, {within.x, within.y});
  const glm::ivec2 last = glm::min(most >> kFractionBits, {within.z, within.w});
  const glm::i64vec2 to_b = b.place - a.place;
  const glm::i64vec2 to_c = c.place - a.place;
  const std::int64_t area = to_b.x * to_c.y - to_b.y * to_c.x;
  if ((first.x > last.x) | (first.y > last.y) | (area == 0) | (area * hidden > 0)) return;
  if (area < 0) std::swap(b, c);

  const std::array edges{Edge(b.place, c.place, first), Edge(c.place, a.place, first),
                         Edge(a.place, b.place, first)};
  const glm::ivec2 extent = last - first;
  const double rate = 1 / static_cast<double>(std::abs(area));
  const glm::dvec2 slopes = (glm::dvec2(b.depth, c.depth) - double{a.depth}) * rate;
  const auto visit_at = [&](int x, int y) {
    const double depth =
        a.depth + glm::dot(glm::dvec2(edges[1].at(x, y), edges[2].at(x, y)), slopes);
    visit(first.x + x, first.y + y, static_cast<float>(depth));
  };
  if (std::max(most.x - least.x, most.y - least.y) < 64 * kOne &&
      std::max(extent.x, extent.y) < 4) {
    for (unsigned left = covered_block(edges, extent); left != 0; left &= left - 1) {
      visit_at(std::countr_zero(left) % 4, std::countr_zero(left) / 4);
    }
    return;
  }
  for (int y = 0; y <= extent.y; ++y) {
    const glm::ivec2 run = covered_run(edges, y, extent.x);
    for (int x = run.x; x <= run.y; ++x) visit_at(x, y);
  }
}

}  // namespace oriel::scan
