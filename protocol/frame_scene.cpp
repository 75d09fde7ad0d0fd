// Chooses a camera that shows a scene.

#include <algorithm>
#include <glm/trigonometric.hpp>

#include "protocol/bodies.hpp"
#include "protocol/scene_queries.hpp"
#include "protocol/style.hpp"

namespace oriel {
namespace {

/// What is to be shown: each instance's bounds, and those of them all.
struct Content {
  std::vector<Bounds> parts;
  Bounds whole;

  void add(const Bounds& part) {
    // The rest of a huge cloud counts as one part, which bounds the memory.
    constexpr std::size_t kMostParts = 1 << 20;
    if (parts.size() < kMostParts) parts.emplace_back();
    parts.back().add(part);
    whole.add(part);
  }
};

/// What is thin and horizontal, and so possibly the ground, goes to `level`.
void gather_content(const SceneVersion& version, std::uint32_t world, const LayerFilter& layers,
                    Content& content, std::vector<Bounds>& level) {
  LocalBounds local_bounds;

  version.nodes.for_each([&](Slot, const SceneNode& node) {
    if (node.geometry.kind == ShapeKind::none || !layers.shows(node.layer)) return;
    if (!is_seen(style_of(node))) return;
    const Bounds local = local_bounds(node);
    for (std::uint32_t index = 0; index < node.count; ++index) {
      const std::int32_t its_world = world_of(version, node, index);
      if (its_world != kEveryWorld && its_world != static_cast<std::int32_t>(world)) continue;
      const Bounds bounds = transformed(local, world_transform(version, node, index));
      // A scale of zero hides it.
      if (!std::isnormal(bounds.radius())) continue;
      const glm::dvec3 half = bounds.half();
      if (half.z <= 0.1 * std::min(half.x, half.y)) {
        level.push_back(bounds);
      } else {
        content.add(bounds);
      }
    }
  });
}

Content content_of(const std::vector<const SceneVersion*>& versions, std::uint32_t world,
                   const LayerFilter& layers) {
  Content content;
  std::vector<Bounds> level;
  for (const SceneVersion* version : versions)
    gather_content(*version, world, layers, content, level);
  std::sort(level.begin(), level.end(),
            [](const Bounds& a, const Bounds& b) { return a.radius() < b.radius(); });
  for (const Bounds& bounds : level) {
    if (content.whole.empty() || bounds.radius() <= 1.5 * content.whole.radius())
      content.add(bounds);
  }
  if (content.whole.empty()) content.add({glm::dvec3(-1), glm::dvec3(1)});
  return content;
}

/// The nearest eye, in the direction `back` from the target, that has every corner in view.
glm::dvec3 fitted_eye(const Content& content, const glm::dvec3& target, const Framing& framing) {
  constexpr double kMargin = 1.12;
  const glm::dvec3 back = glm::normalize(glm::dvec3(1, -1, 0.75));
  const glm::dvec3 right = glm::normalize(glm::cross(glm::dvec3(0, 0, 1), back));
  const glm::dvec3 up = glm::cross(back, right);
  const double tan_y = std::tan(glm::radians(framing.fov) / 2) / kMargin;
  const double tan_x = tan_y * framing.size[0] / framing.size[1];
  double distance = 0;
  // How far back the eye must be for each side of the view, and to keep clear of the content.
  const std::array sides{back + right / tan_x, back - right / tan_x, back + up / tan_y,
                         back - up / tan_y};
  for (const Bounds& part : content.parts) {
    const auto reach = [&](const glm::dvec3& along) {
      return glm::dot(part.centre() - target, along) + glm::dot(part.half(), glm::abs(along));
    };
    distance = std::max(distance, reach(back) + 0.1 * content.whole.radius());
    for (const glm::dvec3& side : sides) distance = std::max(distance, reach(side));
  }
  return target + distance * back;
}

Framing completed(const std::vector<const SceneVersion*>& versions, Framing framing,
                  const LayerFilter& layers) {
  if (framing.eye && framing.target) return framing;
  const Content content = content_of(versions, framing.world, layers);
  if (!framing.target) framing.target = to_point(content.whole.centre());
  if (!framing.eye)
    framing.eye = to_point(fitted_eye(content, to_vector(*framing.target), framing));
  return framing;
}

}  // namespace

Framing completed_framing(std::span<const VersionPtr> versions, Framing framing,
                          const LayerFilter& layers) {
  std::vector<const SceneVersion*> all;
  for (const VersionPtr& version : versions) all.push_back(version.get());
  return completed(all, std::move(framing), layers);
}

Bounds scene_bounds(const SceneVersion& version, std::uint32_t world, const LayerFilter& layers) {
  return content_of({&version}, world, layers).whole;
}

Camera frame_scene(const SceneVersion& version, const Framing& framing, const LayerFilter& layers) {
  const Framing whole = completed({&version}, framing, layers);
  const glm::dvec3 eye = to_vector(*whole.eye);
  const glm::dvec3 target = to_vector(*whole.target);
  Camera camera = Camera::look_at(to_point(eye), to_point(target), framing.fov, framing.size);
  camera.near = std::clamp(1e-3 * glm::distance(eye, target), 1e-15, camera.near);
  camera.world = framing.world;
  return camera;
}

}  // namespace oriel
