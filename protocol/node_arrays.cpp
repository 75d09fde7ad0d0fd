#include "protocol/node_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/motion.hpp"
#include "protocol/node_vertices.hpp"
#include "protocol/transforms.hpp"

namespace oriel {
namespace {

using Mask = Array<std::uint8_t>;

void check_rows(std::size_t size, std::size_t width, std::uint32_t count, const char* path) {
  if (size == 0 || size == width || size == width * count) return;
  throw Error(ErrorCode::invalid_argument, path,
              fmt::format("has {} numbers; expected shape ({}, {}), or one row for all instances",
                          size, count, width));
}

void check_shapes(const SceneNode& node, const UpdateNode& update) {
  const Instances& given = update.instances;
  if (!given.xyz.empty() && !given.xyz64.empty()) {
    throw Error(ErrorCode::invalid_argument, "xyz", "is given both as float32 and as float64");
  }
  check_rows(given.xyz.size() + given.xyz64.size(), 3, node.count, "xyz");
  check_rows(given.xyzw.size(), 4, node.count, "xyzw");
  check_rows(given.scales.size(), 3, node.count, "scales");
  check_rows(given.colors.size(), 4, node.count, "colors");
  check_rows(given.worlds.size(), 1, node.count, "worlds");
  check_rows(given.scalars.size(), 1, node.count, "scalars");
  check_rows(update.teleport.size(), 1, node.count, "teleport");
  check_rows(update.diverged.size(), 1, node.count, "diverged");
}

void check_worlds(const Array<std::int32_t>& worlds) {
  std::int32_t lowest = 0;
  for (const std::int32_t world : worlds) lowest = std::min(lowest, world);
  if (lowest >= kEveryWorld) return;
  throw Error(ErrorCode::out_of_range, "worlds",
              fmt::format("{} is not a world; expected 0 or more, or -1 for all", lowest));
}

bool any(const Mask& mask) {
  std::uint8_t bits = 0;
  for (const std::uint8_t flag : mask) bits |= flag;
  return bits != 0;
}

bool flagged(const Mask& mask, std::uint32_t index) {
  return !mask.empty() && *instance_row<1>(mask, index) != 0;
}

/// Empty for an empty array.
template <std::size_t Width, class T>
std::span<const T> row(const Array<T>& array, std::uint32_t index) {
  if (array.empty()) return {};
  return {instance_row<Width>(array, index), Width};
}

/// A 1 for each instance for which `test(index)` holds.
template <class Test>
Mask mask_where(std::uint32_t count, Test test) {
  Buffer<std::uint8_t> mask(count);
  for (std::uint32_t i = 0; i < count; ++i) mask[i] = test(i) ? 1 : 0;
  return std::move(mask).freeze();
}

/// The given rows, with `last(index)` in place of the bad ones.
template <std::size_t Width, class T, class Last>
Array<T> mended(const Array<T>& given, const Mask& bad, Last last) {
  if (given.empty()) return {};
  Buffer<T> result(Width * bad.size());
  for (std::uint32_t i = 0; i < bad.size(); ++i) {
    for (std::size_t k = 0; k < Width; ++k) {
      result[Width * i + k] = bad[i] != 0 ? static_cast<T>(last(i, k)) : row<Width>(given, i)[k];
    }
  }
  return std::move(result).freeze();
}

/// The update with each bad pose replaced by the node's, and flagged.
UpdateNode with_last_good_poses(const SceneNode& node, UpdateNode update) {
  Instances& given = update.instances;
  const Mask bad = mask_where(node.count, [&](std::uint32_t i) {
    return !all_bounded(row<3>(given.xyz, i)) || !all_bounded(row<3>(given.xyz64, i)) ||
           !all_rotations(row<4>(given.xyzw, i));
  });
  const Instances& last = node.instances;
  const auto position = [&](std::uint32_t i, std::size_t k) -> double {
    if (!last.xyz64.empty()) return row<3>(last.xyz64, i)[k];
    return last.xyz.empty() ? 0 : row<3>(last.xyz, i)[k];
  };
  const auto rotation = [&](std::uint32_t i, std::size_t k) {
    if (last.xyzw.empty()) return k == 3 ? 1.0F : 0.0F;
    return row<4>(last.xyzw, i)[k];
  };
  given.xyz = mended<3>(given.xyz, bad, position);
  given.xyz64 = mended<3>(given.xyz64, bad, position);
  given.xyzw = mended<4>(given.xyzw, bad, rotation);
  update.diverged = mask_where(
      node.count, [&](std::uint32_t i) { return bad[i] != 0 || flagged(update.diverged, i); });
  return update;
}

void count_jumps(SceneNode& node, const Mask& teleport) {
  if (!any(teleport)) return;
  Buffer<std::uint32_t> jumps(node.count);
  for (std::uint32_t i = 0; i < node.count; ++i) {
    jumps[i] = jumps_of(node, i) + (flagged(teleport, i) ? 1 : 0);
  }
  node.jumps = std::move(jumps).freeze();
}

// Why an instance is flagged. Only a client knows the second; a daemon is told of either alike.
constexpr std::uint8_t kBadPose = 1;
constexpr std::uint8_t kBadVertices = 2;

/// New poses decide the first of those flags, and new vertices the second.
void flag_diverged(SceneNode& node, const UpdateNode& update, bool vertices_refused) {
  const Instances& given = update.instances;
  const bool posed =
      !given.xyz.empty() || !given.xyz64.empty() || !given.xyzw.empty() || !update.diverged.empty();
  const Mask before = std::exchange(node.diverged, {});
  if (before.empty() && !any(update.diverged) && !vertices_refused) return;
  const unsigned kept = (posed ? 0 : kBadPose) | (update.vertices.empty() ? kBadVertices : 0);
  Buffer<std::uint8_t> flags(node.count);
  for (std::uint32_t i = 0; i < node.count; ++i) {
    flags[i] = (before.empty() ? 0 : before[i] & kept) |
               (flagged(update.diverged, i) ? kBadPose : 0) | (vertices_refused ? kBadVertices : 0);
  }
  if (Mask now = std::move(flags).freeze(); any(now)) node.diverged = std::move(now);
}

template <class T>
void take(Array<T>& kept, const Array<T>& given) {
  if (!given.empty()) kept = given;
}

}  // namespace

void check_geometry(const Geometry& geometry) {
  const auto require = [](bool condition, const char* reason) {
    if (!condition) throw Error(ErrorCode::invalid_argument, "shape", reason);
  };
  const ShapeKind kind = geometry.kind;
  require(kind <= ShapeKind::mesh, "is not a known kind");
  require((kind == ShapeKind::mesh) == (geometry.mesh != nullptr),
          "must have a mesh if its kind is mesh, and otherwise none");
  // In the order of `Form`.
  const std::array kinds{
      kind,           ShapeKind::ellipsoid, ShapeKind::cylinder, ShapeKind::cone, ShapeKind::cone,
      ShapeKind::mesh};
  const auto form = static_cast<std::size_t>(geometry.form);
  require(form < kinds.size() && kinds[form] == kind, "its form does not suit its kind");
  const auto [x, y, z] = geometry.half_extents;
  if (kind == ShapeKind::none || kind == ShapeKind::mesh) {
    return require(x == 0 && y == 0 && z == 0, "this kind has no size; scale its instances");
  }
  require(all_bounded(std::span(geometry.half_extents)), "its size must be finite");
  require(x > 0 && y > 0 && (z > 0 || kind == ShapeKind::plane), "its size must be positive");
  require(kind != ShapeKind::plane || z == 0, "a plane has no thickness");
  require(kind != ShapeKind::capsule || (x == y && z >= x),
          "a capsule has one radius, and a length of 0 or more");
}

void replace_instances(SceneNode& node, std::uint32_t count) {
  if (count != node.count) node.jumps = {};
  if (!node.instances.scalars.empty()) node.scalar_extent.reset();
  node.count = count;
  node.instances = {};
  node.diverged = {};
}

void update_arrays(SceneNode& node, const UpdateNode& update, BadPoses bad_poses) {
  check_shapes(node, update);
  const Instances& given = update.instances;
  if (bad_poses == BadPoses::keep_last && node.geometry.mesh &&
      update.vertices.size() == node.geometry.mesh->vertices.size() &&
      !all_bounded(update.vertices.span())) {
    UpdateNode rest = update;
    rest.vertices = {};
    update_arrays(node, rest, bad_poses);
    return flag_diverged(node, {}, true);
  }
  if (!all_bounded(given.xyz.span()) || !all_bounded(given.xyz64.span()) ||
      !all_rotations(given.xyzw.span())) {
    if (bad_poses == BadPoses::keep_last) {
      return update_arrays(node, with_last_good_poses(node, update), BadPoses::refuse);
    }
    check_bounded(given.xyz.span(), 3, "xyz");
    check_bounded(given.xyz64.span(), 3, "xyz");
    check_rotations(given.xyzw.span(), "xyzw");
  }
  check_bounded(given.scales.span(), 3, "scales");
  check_colors(given.colors.span(), "colors");
  check_worlds(given.worlds);

  Instances& kept = node.instances;
  if (!given.xyz.empty() || !given.xyz64.empty()) {
    kept.xyz = given.xyz;
    kept.xyz64 = given.xyz64;
  }
  take(kept.xyzw, given.xyzw);
  take(kept.scales, given.scales);
  take(kept.colors, given.colors);
  take(kept.worlds, given.worlds);
  update_vertices(node, update);
  update_scalars(node, update);
  count_jumps(node, update.teleport);
  flag_diverged(node, update, false);
}

}  // namespace oriel
