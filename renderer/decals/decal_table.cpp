#include "renderer/decals/decal_table.hpp"

#include <algorithm>
#include <numbers>

#include "protocol/bodies.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/style.hpp"
#include "protocol/transforms.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/geometry/packed_color.hpp"
#include "renderer/lighting/light_grids.hpp"
#include "schemas/material.hpp"

namespace oriel {

namespace glsl {
using glm::uvec4;
#include "shaders/decals/records.glsl"
static_assert(sizeof(DecalRecord) == sizeof(vec4) * kDecalTexels);
}  // namespace glsl

namespace {

/// Twice a light's. A decal is listed by its box and not by a sphere, so its lists are no longer.
constexpr double kDecalCellReaches = 1.4;

struct PlacedDecal {
  glsl::DecalRecord record;
  LightVolume volume;
};

const Material& decal_material(const SceneVersion& version, const SceneNode& node) {
  static const Material plain;
  const SceneMaterial* own = version.materials.get(drawn_material(version, node));
  return own != nullptr ? *own->values : plain;
}

/// Each is ranked above those that are there.
void place_decals(const SceneVersion& version, const SceneNode& node, glm::uvec4 look,
                  std::vector<PlacedDecal>& placed) {
  const Style& style = style_of(node);
  const glm::vec4 base_color = decal_material(version, node).base_color;
  const glm::vec3 shares(style.decal_color, style.decal_normal, style.decal_orm);
  for (std::uint32_t i = 0; i < node.count; ++i) {
    Transform box = world_transform(version, node, i);
    for (int axis = 0; axis < 3; ++axis) box.linear[axis] *= double{style.decal_size[axis]};
    // A scale of zero hides it.
    if (!std::isnormal(glm::determinant(box.linear))) continue;
    if (!node.instances.colors.empty()) {
      const float* tint = instance_row<4>(node.instances.colors, i);
      const glm::vec4 tinted = base_color * glm::vec4(tint[0], tint[1], tint[2], tint[3]);
      look = {packed_color(tinted), look.z, look.w};
    }
    const glm::mat3 rows = glm::transpose(glm::inverse(box.linear));
    const CellAndOffset center(box.position);
    double reach = 0;
    for (const glm::dvec3 corner : {glm::dvec3(1, 1, 1), {-1, 1, 1}, {1, -1, 1}, {1, 1, -1}}) {
      reach = std::max(reach, 0.5 * glm::length(box.linear * corner));
    }
    placed.push_back({{.cell = center.cell,
                       .rank = static_cast<int>(placed.size()),
                       .offset = center.offset,
                       .least_facing = std::cos(glm::radians(style.decal_angle)),
                       .to_box = {glm::vec4(rows[0], shares.x), glm::vec4(rows[1], shares.y),
                                  glm::vec4(rows[2], shares.z)},
                       .look = look,
                       .range = style.visibility_range,
                       .range_fade = style.visibility_fade,
                       .depth_fade = style.decal_fade,
                       .opacity = style.opacity},
                      {world_of(version, node, i),
                       box.position,
                       reach,
                       {0, 0, 1},
                       std::numbers::pi,
                       transformed({glm::dvec3(-0.5), glm::dvec3(0.5)}, {box.linear}).high}});
  }
}

LightingTexels list_decals(const SceneVersion& version, std::vector<const SceneNode*> nodes,
                           const MaterialTable& materials) {
  std::size_t count = 0;
  for (const SceneNode* node : nodes) count += node->count;
  check_limit(count, kMaxDecals, "decals", "nodes");
  std::ranges::stable_sort(nodes, {}, [&](const SceneNode* node) {
    return decal_material(version, *node).render_priority;
  });
  std::vector<PlacedDecal> placed;
  placed.reserve(count);
  for (const SceneNode* node : nodes) {
    place_decals(version, *node, materials.entry(drawn_material(version, *node)).look, placed);
  }
  const auto world = [](const PlacedDecal& each) { return each.volume.world; };
  if (!std::ranges::is_sorted(placed, {}, world)) std::ranges::stable_sort(placed, {}, world);
  LightingTexels texels(1);
  texels.reserve(1 + placed.size() * glsl::kDecalTexels);
  std::vector<LightVolume> volumes;
  volumes.reserve(placed.size());
  for (const PlacedDecal& decal : placed) {
    append_record(texels, decal.record);
    volumes.push_back(decal.volume);
  }
  append_light_grids(volumes, kDecalCellReaches, texels);
  return texels;
}

}  // namespace

Features DecalTable::features(const SceneVersion& version, std::span<const SceneNode* const> nodes,
                              const MaterialTable& materials) {
  Features used;
  for (const SceneNode* node : nodes)
    used |= materials.entry(drawn_material(version, *node)).features;
  // Only those that decide a material's values at a point.
  Features needed;
  for (const Features::Feature feature :
       {Features::kTextures, Features::kNormalMaps, Features::kParallax, Features::kTriplanar,
        Features::kMsdf, Features::kDetail, Features::kSplat, Features::kBakedLight,
        Features::kFinish}) {
    needed.add(feature, used.has(feature));
  }
  return needed.add(Features::kDecals, !nodes.empty());
}

std::shared_ptr<const LightingTexels> DecalTable::texels(const VersionPtr& version,
                                                         std::span<const SceneNode* const> nodes,
                                                         const MaterialTable& materials) {
  if (nodes.empty()) return (*this = {}).texels_;
  Sources sources;
  for (const SceneNode* node : nodes) {
    for (const SceneNode* at = node; at != nullptr; at = version->nodes.get(at->parent)) {
      sources.items.push_back(at);
    }
    sources.items.push_back(&decal_material(*version, *node));
    sources.looks.push_back(materials.entry(drawn_material(*version, *node)).look);
  }
  if (sources != sources_) {
    texels_ = std::make_shared<const LightingTexels>(
        list_decals(*version, {nodes.begin(), nodes.end()}, materials));
    sources_ = std::move(sources);
  }
  version_ = version;
  return texels_;
}

}  // namespace oriel
