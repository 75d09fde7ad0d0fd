#include "renderer/annotations/annotated_nodes.hpp"

#include <algorithm>

#include "protocol/color_map.hpp"
#include "protocol/style.hpp"
#include "protocol/transforms.hpp"
#include "renderer/renderer.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {
namespace {

bool is_annotated(const SceneNode* node) {
  return node != nullptr &&
         (node->annotation != Annotation::none || (node->style && node->style->values.legend));
}

bool is_shown(const RenderJob& job, const SceneNode& node) {
  for (const SceneNode* at = &node; at != nullptr; at = job.version->nodes.get(at->parent)) {
    if (std::ranges::count(job.hidden, at->name) != 0) return false;
  }
  return node.count != 0 && is_seen(style_of(node)) && job.layers.shows(node.layer);
}

}  // namespace

void AnnotatedNodes::update(const SceneVersion& before, const SceneVersion& now) {
  now.nodes.for_each_change(before.nodes, [&](Slot slot, const auto* was, const auto* is) {
    if (is_annotated(is)) {
      slots_.insert(slot);
    } else if (is_annotated(was)) {
      slots_.erase(slot);
    }
  });
}

ShownAnnotations AnnotatedNodes::shown(const RenderJob& job) const {
  std::vector<const SceneNode*> nodes;
  for (const Slot slot : slots_) nodes.push_back(job.version->nodes.get(slot));
  // Not by slot, which depends on how the scene came to be.
  std::ranges::sort(nodes, {},
                    [](const SceneNode* at) { return std::pair(at->owner, at->serial); });
  ShownAnnotations shown;
  for (const SceneNode* node : nodes) {
    if (!is_shown(job, *node)) continue;
    if (node->annotation == Annotation::labels) shown.labels.push_back(node);
    if (node->annotation == Annotation::grid) shown.grids.push_back(node);
    if (node->annotation == Annotation::decal) shown.decals.push_back(node);
    if (node->annotation == Annotation::none) shown.legends.push_back(node);
  }
  return shown;
}

int font_size(const RenderJob& job, const SceneNode& node) {
  return std::clamp(static_cast<int>(std::lround(style_of(node).text_size * job.pixel_scale)), 6,
                    128);
}

bool is_in_world(const SceneVersion& version, const SceneNode& node, std::uint32_t index,
                 std::uint32_t world) {
  const std::int32_t own = world_of(version, node, index);
  return own == kEveryWorld || static_cast<std::uint32_t>(own) == world;
}

glm::vec4 annotation_color(const SceneNode& node, std::uint32_t index, double distance,
                           const glm::vec4& plain) {
  glm::vec4 color = plain;
  if (!node.instances.colors.empty()) {
    const float* own = instance_row<4>(node.instances.colors, index);
    color = {own[0], own[1], own[2], own[3]};
  }
  if (const Array<float>& scalars = node.instances.scalars; !scalars.empty()) {
    color = {ScalarColors(node).color(*instance_row<1>(scalars, index)), color.a};
  }
  const Style& style = style_of(node);
  color.a *= style.opacity * glsl::range_share(style.visibility_range, style.visibility_fade,
                                               static_cast<float>(distance));
  return color;
}

}  // namespace oriel
