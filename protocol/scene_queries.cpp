#include "protocol/scene_queries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>
#include <set>
#include <unordered_map>

#include "protocol/bodies.hpp"
#include "protocol/error.hpp"
#include "protocol/motion.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// A rotation that was typed to a few decimals is accepted, but drawing needs a true one.
void square_up(Camera& camera) {
  auto& m = camera.world_from_camera;
  const glm::dmat3 given(m[0], m[4], m[8], m[1], m[5], m[9], m[2], m[6], m[10]);
  const glm::dmat3 rotation = rotation_of(given);
  for (int column = 0; column < 3; ++column) {
    if (glm::distance(given[column], rotation[column]) < 1e-9) continue;
    for (int row = 0; row < 3; ++row) m[4 * row + column] = rotation[column][row];
  }
}

/// A node that carries cameras.
struct Parent {
  const SceneNode* node = nullptr;
  /// Its first instance in each world, listed once for all the cameras.
  std::unordered_map<std::int32_t, std::uint32_t> first_in_world;
};

Parent parent_from(const SceneVersion& version, const SceneNode& node) {
  Parent parent{&node};
  for (std::uint32_t index = 0; index < node.count; ++index) {
    parent.first_in_world.try_emplace(world_of(version, node, index), index);
  }
  return parent;
}

std::uint32_t carrier_of(const Parent& parent, std::uint32_t world) {
  if (parent.node->count == 1) return 0;
  for (const std::int32_t wanted : {static_cast<std::int32_t>(world), kEveryWorld}) {
    const auto found = parent.first_in_world.find(wanted);
    if (found != parent.first_in_world.end()) return found->second;
  }
  throw Error(ErrorCode::unknown_name, "camera.parent",
              fmt::format("{} has no instance in world {}", in_quotes(parent.node->name), world));
}

void carry(Camera& camera, const Transform& carrier) {
  const glm::dmat3 rotation = rotation_of(carrier.linear);
  auto& m = camera.world_from_camera;
  for (std::size_t column = 0; column < 4; ++column) {
    const glm::dvec3 local{m[column], m[4 + column], m[8 + column]};
    const glm::dvec3 world =
        column < 3 ? rotation * local : carrier.linear * local + carrier.position;
    m[column] = world.x;
    m[4 + column] = world.y;
    m[8 + column] = world.z;
  }
}

void attach(Camera& camera, const SceneVersion& version, const Parent& parent) {
  const std::uint32_t index = carrier_of(parent, camera.world);
  const Transform carrier = world_transform(version, *parent.node, index);
  // A camera cannot ride in one world and look at another.
  if (const int world = world_of(version, *parent.node, index); world != kEveryWorld)
    camera.world = world;
  carry(camera, carrier);
  camera.parent.clear();
  // Nested scales can carry it out of range.
  validate(camera);
}

std::vector<Camera> following(std::vector<Camera> cameras, const SceneVersion& version,
                              std::uint32_t id) {
  if (id == 0) return cameras;
  const glm::dvec3 body = rigid_pose(version, instance_with_id(version, id, "follow")).position;
  for (Camera& camera : cameras) {
    for (int row = 0; row < 3; ++row) camera.world_from_camera[4 * row + 3] += body[row];
    validate(camera);
  }
  return cameras;
}

[[noreturn]] void refuse_parent(const SceneVersion& version, const std::string& name) {
  std::vector<std::string_view> names;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    if (names.size() < 10000) names.push_back(node.name);
  });
  throw Error(ErrorCode::unknown_name, "camera.parent",
              fmt::format("no node is called {}{}", in_quotes(name), suggestion(name, names)));
}

const SceneNode& camera_node(const SceneVersion& version, const std::string& name) {
  const std::string ending = "/" + name;
  const SceneNode* exact = nullptr;
  std::vector<const SceneNode*> all;
  std::vector<const SceneNode*> alike;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    if (!node.camera) return;
    all.push_back(&node);
    if (node.name == name) exact = &node;
    if (node.name.ends_with(ending)) alike.push_back(&node);
  });
  if (exact != nullptr) return *exact;
  if (alike.size() == 1) return *alike[0];

  constexpr std::size_t kMostNames = 12;
  std::string names;
  const auto& listed = alike.empty() ? all : alike;
  for (std::size_t i = 0; i < listed.size() && i <= kMostNames; ++i) {
    names += (i == 0 ? "" : ", ") + (i == kMostNames ? "..." : in_quotes(listed[i]->name));
  }
  if (!alike.empty()) {
    throw Error(ErrorCode::invalid_argument, "camera",
                fmt::format("{} could be any of {}", in_quotes(name), names));
  }
  throw Error(ErrorCode::unknown_name, "camera",
              fmt::format("no camera is called {}; the scene has {}", in_quotes(name),
                          all.empty() ? "none" : names));
}

/// Scaled about the picture's centre to the framing's height, and cropped or widened to its width.
Camera named_camera(const SceneVersion& version, const Framing& framing) {
  const SceneNode& node = camera_node(version, framing.camera);
  Camera camera = *node.camera;
  const auto [width, height] = framing.size;
  const double scale = static_cast<double>(height) / camera.height;
  auto& k = camera.K;
  for (const std::size_t i : {0, 1, 4}) k[i] *= scale;
  k[2] = (k[2] - (camera.width - 1) / 2.0) * scale + (width - 1) / 2.0;
  k[5] = (k[5] - (camera.height - 1) / 2.0) * scale + (height - 1) / 2.0;
  camera.width = width;
  camera.height = height;
  camera.world = framing.world;
  attach(camera, version, parent_from(version, node));
  return camera;
}

}  // namespace

std::vector<Camera> resolve_cameras(const SceneVersion& version, const Picture& picture) {
  if (picture.cameras.empty()) {
    const Framing& framing = picture.framing;
    return {framing.camera.empty() ? frame_scene(version, framing, picture.layers)
                                   : named_camera(version, framing)};
  }

  // One pass over the nodes finds the parents of all cameras.
  std::vector<Camera> cameras = picture.cameras;
  std::map<std::string_view, Parent> parents;
  for (Camera& camera : cameras) square_up(camera);
  for (const Camera& camera : picture.cameras) {
    if (!camera.parent.empty()) parents.try_emplace(camera.parent);
  }
  if (parents.empty()) return following(std::move(cameras), version, picture.follow);
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    const auto found = parents.find(node.name);
    if (found != parents.end()) found->second = parent_from(version, node);
  });

  for (Camera& camera : cameras) {
    if (camera.parent.empty()) continue;
    const Parent& parent = parents.at(camera.parent);
    if (parent.node == nullptr) refuse_parent(version, camera.parent);
    attach(camera, version, parent);
  }
  return following(std::move(cameras), version, picture.follow);
}

std::vector<Camera> earlier_cameras(const SceneVersion& earlier, const SceneVersion& version,
                                    const Picture& picture, std::vector<Camera> cameras) {
  std::map<std::string_view, Slot> slots;
  version.nodes.for_each([&](Slot slot, const SceneNode& node) { slots[node.name] = slot; });
  const auto way_back = [&](const SceneNode& node, std::uint32_t index) {
    return earlier_from_now(earlier, version, slots.at(node.name), index).value_or(Transform{});
  };
  glm::dvec3 followed(0);
  if (picture.follow != 0 && !picture.cameras.empty()) {
    const Rider body = instance_with_id(version, picture.follow, "follow");
    const glm::dvec3 position = world_transform(version, *body.node, body.index).position;
    const Transform back = way_back(*body.node, body.index);
    followed = back.linear * position + back.position - position;
  }
  std::map<const SceneNode*, Parent> parents;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    const SceneNode* node = nullptr;
    if (picture.cameras.empty() && !picture.framing.camera.empty()) {
      node = &camera_node(version, picture.framing.camera);
    } else if (!picture.cameras.empty() && !picture.cameras[i].parent.empty()) {
      node = version.nodes.get(slots.at(picture.cameras[i].parent));
    }
    if (node != nullptr && !parents.contains(node)) parents[node] = parent_from(version, *node);
    Transform back = node != nullptr ? way_back(*node, carrier_of(parents[node], cameras[i].world))
                                     : Transform{};
    back.position += followed;
    carry(cameras[i], back);
  }
  return cameras;
}

std::vector<std::string> diverged_bodies(const SceneVersion& version,
                                         std::span<const Camera> cameras) {
  constexpr std::size_t kMostNames = 16;
  if (version.diverged_node_count == 0) return {};
  std::set<std::int32_t> worlds{kEveryWorld};
  for (const Camera& camera : cameras) worlds.insert(static_cast<std::int32_t>(camera.world));
  std::vector<std::string> names;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    for (std::uint32_t i = 0; i < node.diverged.size() && names.size() < kMostNames; ++i) {
      if (node.diverged[i] != 0 && worlds.contains(world_of(version, node, i))) {
        names.push_back(fmt::format("{}[{}]", node.name, i));
      }
    }
  });
  return names;
}

void check_some_layer_exists(const SceneVersion& version, const LayerFilter& layers) {
  if (!layers.only || layers.names.empty()) return;
  for (const std::string_view standard : {kDefaultLayer, kDebugLayer, kCollisionLayer}) {
    if (layers.shows(standard)) return;
  }
  for (Slot slot = 0; slot < version.nodes.capacity(); ++slot) {
    const SceneNode* node = version.nodes.get(slot);
    if (node != nullptr && layers.shows(node->layer)) return;
  }
  std::set<std::string_view> used;
  version.nodes.for_each([&](Slot, const SceneNode& node) { used.insert(node.layer); });
  const std::string& name = layers.names.front();
  throw Error(ErrorCode::unknown_name, "layers",
              fmt::format("no node is on the layer {}{}", in_quotes(name),
                          suggestion(name, std::vector(used.begin(), used.end()))));
}

void check_not_diverged(const SceneVersion& version, std::span<const Camera> cameras) {
  const std::vector<std::string> bodies = diverged_bodies(version, cameras);
  if (bodies.empty()) return;
  std::string names;
  for (const std::string& body : bodies) names.append(names.empty() ? "" : ", ").append(body);
  throw Error(ErrorCode::diverged, "",
              "the simulation has diverged: the last pose was NaN, infinite or zero for " + names);
}

}  // namespace oriel
