#include "client_cpp/import/gltf/node_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel::gltf {
namespace {

/// The cosine between two columns of a matrix that rounding to six digits may cause.
constexpr double kLeastShear = 1e-5;

ModelNode from_parts(const tinygltf::Node& source) {
  ModelNode node{.name = source.name};
  std::ranges::copy(source.translation, node.position.begin());
  std::ranges::copy(source.rotation, node.xyzw.begin());
  std::ranges::copy(source.scale, node.scale.begin());
  return node;
}

Transform local_transform(const tinygltf::Node& node, std::size_t index) {
  for (const auto* numbers : {&node.matrix, &node.translation, &node.rotation, &node.scale}) {
    if (all_bounded(std::span(*numbers))) continue;
    damaged(place_of("nodes", index), "its transform has a number beyond 1e15");
  }
  if (!node.rotation.empty() && glm::length(glm::make_vec4(node.rotation.data())) < 1e-9) {
    damaged(place_of("nodes", index), "its rotation is zero");
  }
  if (node.matrix.empty()) return transform_of(from_parts(node));
  const glm::dmat4 matrix = glm::make_mat4(node.matrix.data());
  return {glm::dmat3(matrix), glm::dvec3(matrix[3])};
}

/// Jacobi's method: multiplies `m` by the rotation that makes its columns perpendicular, and gives
/// that rotation.
glm::dmat3 remove_shear(glm::dmat3& m) {
  constexpr int kSteps = 30;
  glm::dmat3 turned(1);
  for (int step = 0; step < kSteps; ++step) {
    const int i = step % 3, j = (step + 1) % 3;
    const double overlap = glm::dot(m[i], m[j]);
    if (std::abs(overlap) <= kLeastShear * glm::length(m[i]) * glm::length(m[j])) continue;
    const double angle = std::atan(2 * overlap / (glm::dot(m[i], m[i]) - glm::dot(m[j], m[j]))) / 2;
    glm::dmat3 turn(1);
    turn[i][i] = turn[j][j] = std::cos(angle);
    turn[i][j] = std::sin(angle);
    turn[j][i] = -std::sin(angle);
    m = m * turn;
    turned = turned * turn;
  }
  return turned;
}

/// The rotation whose axes lie along perpendicular columns, any of which may be zero.
glm::dmat3 axes_of(const glm::dmat3& m) {
  std::array<int, 3> order{0, 1, 2};
  std::ranges::sort(order, std::greater(), [&](int i) { return glm::length(m[i]); });
  const auto [longest, middle, shortest] = order;
  glm::dmat3 axes(1);
  if (glm::length(m[longest]) == 0) return axes;
  axes[longest] = glm::normalize(m[longest]);
  glm::dvec3 second = m[middle];
  if (glm::length(second) <= 1e-12 * glm::length(m[longest])) {
    second = std::abs(axes[longest].x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
  }
  axes[middle] = glm::normalize(second - glm::dot(second, axes[longest]) * axes[longest]);
  axes[shortest] = glm::cross(axes[(shortest + 1) % 3], axes[(shortest + 2) % 3]);
  return axes;
}

std::array<double, 4> to_xyzw(const glm::dmat3& rotation) {
  const glm::dquat q = glm::quat_cast(rotation);
  return {q.x, q.y, q.z, q.w};
}

/// These nodes and all below them, each after its parent, in the file's order.
std::vector<std::size_t> walk(const Document& document, const std::vector<int>& roots) {
  std::vector<std::size_t> order;
  std::vector<int> pending(roots.rbegin(), roots.rend());
  while (!pending.empty()) {
    const std::vector<int>& children = document.nodes[order.emplace_back(pending.back())].children;
    pending.pop_back();
    pending.insert(pending.end(), children.rbegin(), children.rend());
  }
  return order;
}

const std::vector<int>& scene_roots(const Document& document, const NodeTree& tree,
                                    ImportReport& report) {
  const std::size_t scene = std::max(document.defaultScene, 0);
  if (document.scenes.size() > 1) {
    (document.defaultScene < 0 ? report.guessed : report.found)
        .push_back(fmt::format("scene {} is shown, of {}", scene, document.scenes.size()));
  }
  std::vector<bool> listed(document.nodes.size());
  for (const int root : document.scenes[scene].nodes) {
    if (tree.parents[root] || listed[root]) {
      damaged(place_of("scenes", scene),
              fmt::format("lists node {}, which is also a child or is listed twice", root));
    }
    listed[root] = true;
  }
  return document.scenes[scene].nodes;
}

}  // namespace

Transform transform_of(const ModelNode& node) {
  const auto& [x, y, z, w] = node.xyzw;
  Transform transform{glm::mat3_cast(glm::normalize(glm::dquat(w, x, y, z))),
                      glm::make_vec3(node.position.data())};
  for (int axis = 0; axis < 3; ++axis) transform.linear[axis] *= node.scale[axis];
  return transform;
}

NodeTree read_node_tree(const Document& document, ImportReport& report) {
  const std::size_t count = document.nodes.size();
  check_limit(count, kMaxNodes, "nodes", "");
  NodeTree tree;
  tree.parents.resize(count);
  for (std::size_t node = 0; node < count; ++node) {
    for (const int child : document.nodes[node].children) {
      if (tree.parents[child]) {
        damaged(place_of("nodes", child),
                fmt::format("is a child of both node {} and node {}", *tree.parents[child], node));
      }
      tree.parents[child] = node;
    }
  }

  std::vector<int> roots;
  for (std::size_t node = 0; node < count; ++node) {
    if (!tree.parents[node]) roots.push_back(static_cast<int>(node));
  }
  tree.to_scene.resize(count);
  std::vector<bool> reached(count);
  for (const std::size_t node : walk(document, roots)) {
    const Transform local = local_transform(document.nodes[node], node);
    tree.to_scene[node] = tree.parents[node] ? tree.to_scene[*tree.parents[node]] * local : local;
    reached[node] = true;
  }
  if (const auto lost = std::find(reached.begin(), reached.end(), false); lost != reached.end()) {
    damaged(place_of("nodes", lost - reached.begin()), "its ancestors form a cycle");
  }

  if (document.scenes.empty()) report.guessed.emplace_back("all nodes, since there is no scene");
  tree.shown =
      walk(document, document.scenes.empty() ? roots : scene_roots(document, tree, report));
  return tree;
}

std::size_t append_node(Model& model, const tinygltf::Node& source, std::size_t parent) {
  ModelNode node = from_parts(source);
  node.parent = parent;
  glm::dmat3 turned(1);
  if (!source.matrix.empty()) {
    glm::dmat3 linear(glm::make_mat4(source.matrix.data()));
    turned = remove_shear(linear);
    const glm::dmat3 axes = axes_of(linear);
    node.xyzw = to_xyzw(axes);
    for (int axis = 0; axis < 3; ++axis) {
      node.position[axis] = source.matrix[12 + axis];
      node.scale[axis] = glm::dot(linear[axis], axes[axis]);
    }
  }
  model.nodes.push_back(std::move(node));
  if (turned != glm::dmat3(1)) {
    model.nodes.back().name += " shear";
    model.nodes.push_back({.name = source.name,
                           .parent = model.nodes.size() - 1,
                           .xyzw = to_xyzw(glm::transpose(turned))});
  }
  return model.nodes.size() - 1;
}

}  // namespace oriel::gltf
