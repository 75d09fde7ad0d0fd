#include "server/web/inspection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "protocol/bodies.hpp"
#include "protocol/checks.hpp"
#include "protocol/text.hpp"
#include "server/web/keys.hpp"
#include "server/web/limits.hpp"

namespace oriel::server::web {
namespace {

std::string_view kind_of(const SceneNode& node) {
  constexpr std::array kShapes{"none",     "box",  "ellipsoid", "capsule",
                               "cylinder", "cone", "plane",     "mesh"};
  constexpr std::array kForms{"", "points", "lines", "arrows", "contacts", "height_map"};
  constexpr std::array kAnnotations{"", "labels", "grid", "decal"};
  if (node.annotation != Annotation::none) return kAnnotations.at(std::size_t(node.annotation));
  if (node.geometry.form != Form::plain) return kForms.at(std::size_t(node.geometry.form));
  return kShapes.at(std::size_t(node.geometry.kind));
}

Slot slot_named(const SceneVersion& version, const std::string& name, const char* path) {
  for (Slot slot = 0; slot < version.nodes.capacity(); ++slot) {
    const SceneNode* node = version.nodes.get(slot);
    if (node != nullptr && node->name == name) return slot;
  }
  throw Error(ErrorCode::unknown_name, path, "no node is called " + in_quotes(name));
}

Json node_json(const SceneVersion& version, const NodeTree& tree, Slot slot) {
  const SceneNode& node = *version.nodes.get(slot);
  const SceneNode* parent = version.nodes.get(node.parent);
  return json_object({{"name", node.name},
                      {"parent", parent != nullptr ? parent->name : ""},
                      {"children", tree.children(version, slot).size()},
                      {"count", node.count},
                      {"first_id", node.first_id},
                      {"kind", kind_of(node)},
                      {"layer", node.layer}});
}

void add_bounds(Json& json, Bounds bounds) {
  if (bounds.empty()) bounds = {glm::dvec3(-1), glm::dvec3(1)};
  add_members(json, {{"min", to_point(bounds.low)}, {"max", to_point(bounds.high)}});
}

template <class Item>
std::vector<std::string_view> names_in(const SlotTable<Item>& items) {
  std::vector<std::string_view> names;
  items.for_each([&](Slot, const Item& item) {
    if (names.size() < kMaxListedNames) names.push_back(item.name);
  });
  return names;
}

Json summary(const Json& request, const SceneVersion& version, const NodeTree& /*tree*/) {
  const Keys none(request, {});
  std::int32_t last_world = 0;
  std::map<std::string_view, std::size_t> nodes_in_layer;
  std::vector<std::string_view> cameras;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    for (const std::int32_t world : node.instances.worlds) last_world = std::max(last_world, world);
    ++nodes_in_layer[node.layer];
    if (node.camera && cameras.size() < kMaxListedNames) cameras.push_back(node.name);
  });
  Json::List layers;
  for (const auto& [name, nodes] : nodes_in_layer) {
    if (layers.size() == kMaxListedNames) break;
    layers.push_back(json_object({{"name", name}, {"nodes", nodes}}));
  }
  return json_object({{"worlds", last_world + 1.0},
                      {"layers", layers},
                      {"cameras", cameras},
                      {"materials", names_in(version.materials)},
                      {"lights", names_in(version.lights)}});
}

Json bounds(const Json& request, const SceneVersion& version, const NodeTree& /*tree*/) {
  const Keys keys(request, {"world", "layers", "id", "node"});
  const auto world = keys.get<std::uint32_t>("world", 0);
  Json result = json_object();
  if (std::uint32_t id = 0; keys.update("id", id)) {
    const Rider body = instance_with_id(version, id, "id");
    add_bounds(result, body_bounds(version, *body.node, body.index));
  } else if (std::string name; keys.update("node", name)) {
    const SceneNode& node = *version.nodes.get(slot_named(version, name, "node"));
    add_bounds(result, body_bounds(version, node, std::nullopt, world));
  } else {
    add_bounds(result, scene_bounds(version, world, keys.get("layers", LayerFilter::for_views())));
  }
  return result;
}

Json nodes(const Json& request, const SceneVersion& version, const NodeTree& tree) {
  const Keys keys(request, {"parent", "search", "offset", "limit"});
  const auto parent = keys.get<std::string>("parent", "");
  const auto search = keys.get<std::string>("search", "");
  const auto limit = keys.get<std::uint32_t>("limit", 200);
  check_limit(limit, kMaxPageNodes, "nodes", "limit");

  std::vector<Slot> matches;
  std::span<const Slot> listed;
  if (search.empty()) {
    listed =
        tree.children(version, parent.empty() ? kNoSlot : slot_named(version, parent, "parent"));
  } else {
    const auto folded = [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; };
    std::ranges::copy_if(tree.all(version), std::back_inserter(matches), [&](Slot slot) {
      return !std::ranges::search(version.nodes.get(slot)->name, search, {}, folded, folded)
                  .empty();
    });
    listed = matches;
  }
  Json::List page;
  for (std::size_t i = keys.get<std::uint32_t>("offset", 0);
       i < listed.size() && page.size() < limit; ++i) {
    page.push_back(node_json(version, tree, listed[i]));
  }
  return json_object({{"tree", tree.revision()}, {"total", listed.size()}, {"nodes", page}});
}

Json path_to(const SceneVersion& version, const NodeTree& tree, Slot slot) {
  Json::List path;
  for (; slot != kNoSlot; slot = version.nodes.get(slot)->parent) {
    const SceneNode& node = *version.nodes.get(slot);
    const std::span<const Slot> siblings = tree.children(version, node.parent);
    path.push_back(json_object(
        {{"name", node.name}, {"position", std::ranges::find(siblings, slot) - siblings.begin()}}));
  }
  std::ranges::reverse(path);
  return {std::move(path)};
}

void add_pose(Json& json, const SceneVersion& version, const Rider& body) {
  const Transform pose = world_transform(version, *body.node, body.index);
  const glm::dmat3 rotation = rotation_of(pose.linear);
  const glm::dquat q = glm::quat_cast(rotation);
  Point scale{};
  for (int axis = 0; axis < 3; ++axis) scale.at(axis) = glm::dot(pose.linear[axis], rotation[axis]);
  add_members(json, {{"xyz", to_point(pose.position)},
                     {"wxyz", std::array{q.w, q.x, q.y, q.z}},
                     {"scale", scale}});
}

/// Of the node and the parts whose pixels show its id.
void add_looks(Json& json, const SceneVersion& version, const NodeTree& tree, Slot slot) {
  std::optional<std::string_view> material;
  std::size_t triangles = 0;
  std::vector<Slot> parts{slot};
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const SceneNode& part = *version.nodes.get(parts[i]);
    const SceneMaterial* its_material = version.materials.get(part.material);
    if (!material && its_material != nullptr) material = its_material->name;
    if (part.geometry.mesh) triangles += part.geometry.mesh->faces.size() / 3;
    std::ranges::copy_if(tree.children(version, parts[i]), std::back_inserter(parts),
                         [&](Slot child) { return version.nodes.get(child)->part_of_parent; });
  }
  add_members(json, {{"material", material}, {"triangles", triangles}});
}

Json details(const Json& request, const SceneVersion& version, const NodeTree& tree) {
  const Keys keys(request, {"id", "node", "index"});
  auto index = keys.get<std::uint32_t>("index", 0);
  std::string name;
  if (!keys.update("node", name)) {
    const Rider body = instance_with_id(version, keys.get<std::uint32_t>("id"), "id");
    name = body.node->name;
    index = body.index;
  }
  const Slot slot = slot_named(version, name, "node");
  const SceneNode& node = *version.nodes.get(slot);
  if (index >= node.count) {
    throw Error(ErrorCode::out_of_range, "index",
                fmt::format("{} has {} instances", in_quotes(name), node.count));
  }

  Json json = node_json(version, tree, slot);
  const std::int32_t world = world_of(version, node, index);
  const Array<float>& colors = node.instances.colors;
  add_members(
      json,
      {{"id", node.first_id + index},
       {"index", index},
       {"label", node.label},
       {"world", world == kEveryWorld ? Json{} : to_json(world)},
       {"color", colors.empty() ? Json{} : to_json(std::span(instance_row<4>(colors, index), 4))},
       {"diverged", !node.diverged.empty() && node.diverged[index] != 0},
       {"producer", version.producers.get(node.owner)->name},
       {"path", path_to(version, tree, slot)}});
  add_pose(json, version, {&node, index});
  add_looks(json, version, tree, slot);
  add_bounds(json, body_bounds(version, node, index));
  return json;
}

}  // namespace

Inspection inspection_for(std::string_view type) {
  if (type == "summary") return summary;
  if (type == "bounds") return bounds;
  if (type == "nodes") return nodes;
  return type == "details" ? details : nullptr;
}

}  // namespace oriel::server::web
