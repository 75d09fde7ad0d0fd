#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "protocol/codec.hpp"
#include "protocol/limits.hpp"
#include "protocol/mirror.hpp"
#include "protocol/placed_lights.hpp"
#include "protocol/recording/transitions.hpp"
#include "protocol/scene_queries.hpp"
#include "protocol/style.hpp"
#include "schemas/settings.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/protocol/describe.hpp"

namespace oriel::fuzz {
namespace {

template <class T>
void check_finite(const Array<T>& numbers) {
  expect(std::ranges::all_of(numbers, [](T number) { return std::isfinite(number); }));
}

void check_arrays(const SceneNode& node) {
  const Instances& all = node.instances;
  const auto has_rows = [&](std::size_t size, std::size_t width) {
    return size == 0 || size == width || size == width * node.count;
  };
  expect(has_rows(all.xyz.size(), 3) && has_rows(all.xyz64.size(), 3));
  expect(has_rows(all.xyzw.size(), 4) && has_rows(all.scales.size(), 3));
  expect(has_rows(all.colors.size(), 4) && has_rows(all.worlds.size(), 1));
  expect(has_rows(all.scalars.size(), 1));
  expect(node.diverged.empty() || node.diverged.size() == node.count);
  expect(node.jumps.empty() || node.jumps.size() == node.count);
  for (const auto* numbers : {&all.xyz, &all.xyzw, &all.scales, &all.colors, &node.vertices}) {
    check_finite(*numbers);
  }
  check_finite(all.xyz64);

  const MeshPtr& mesh = node.geometry.mesh;
  expect((mesh != nullptr) == (node.geometry.kind == ShapeKind::mesh));
  const std::size_t vertices = mesh ? mesh->vertices.size() / 3 : 0;
  expect(node.vertices.empty() || node.vertices.size() == 3 * vertices);
  expect(node.vertex_scalars.empty() || node.vertex_scalars.size() == vertices);
  if (!mesh) return;
  expect(!mesh->faces.empty() && std::ranges::max(mesh->faces) < vertices);
  check_finite(mesh->vertices);
}

void check_place(const SceneVersion& version, const SceneNode& node) {
  expect(version.producers.get(node.owner) != nullptr);
  std::vector<Slot> materials = node.style ? node.style->materials() : std::vector<Slot>();
  materials.push_back(node.material);
  for (const Slot slot : materials) expect(slot == kNoSlot || version.materials.get(slot));
  if (node.parent == kNoSlot) return expect(!node.part_of_parent && !node.parent_instance);
  const SceneNode* parent = version.nodes.get(node.parent);
  expect(parent != nullptr && parent->serial < node.serial);
  expect(node.parent_instance ? *node.parent_instance < parent->count
                              : parent->count == 1 || parent->count == node.count);
}

}  // namespace

void expect(bool condition, std::source_location where) {
  if (condition) return;
  fmt::print(stderr, "{}:{}: an invariant is broken\n", where.file_name(), where.line());
  std::abort();
}

void expect_same(const std::string& got, const std::string& expected, std::source_location where) {
  if (got != expected) fmt::print(stderr, "{}\n---- should be ----\n{}\n", got, expected);
  expect(got == expected, where);
}

void check_sound(const SceneVersion& version) {
  std::map<std::uint64_t, std::uint64_t> ids;
  std::uint64_t instances = 0;
  std::uint32_t nodes = 0;
  std::uint32_t diverged = 0;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    check_arrays(node);
    check_place(version, node);
    expect(node.count == 0 || ids.emplace(node.first_id, node.count).second);
    instances += node.count;
    ++nodes;
    diverged += node.diverged.empty() ? 0 : 1;
  });
  expect(version.node_count == nodes && version.instance_count == instances);
  expect(version.diverged_node_count == diverged && std::isfinite(version.time));
  std::uint64_t free = 1;
  for (const auto& [first, count] : ids) expect(std::exchange(free, first + count) <= first);
  version.lights.for_each([&](Slot, const SceneLight& light) {
    expect(light.parent == kNoSlot || version.nodes.get(light.parent));
  });
}

void check_index(const Scene& scene) {
  scene.version()->nodes.for_each([&](Slot, const SceneNode& node) {
    expect(scene.find_node(node.name) == &node);
    if (node.count == 0) return;
    const std::uint32_t last = node.count - 1;
    expect(scene.find_id(node.first_id + last) == InstanceName{node.name, last});
  });
}

void check_usable(const VersionPtr& version) {
  if (version->instance_count > kFewInstances) return;
  accepts([&] { resolve_cameras(*version, {}); });
  place_lights(*version);
  resolve_settings(version->settings->layer, {}, version->time);
}

void check_copies(const VersionPtr& version) {
  if (version->instance_count > kFewInstances) return;
  const Bytes bytes = TransitionEncoder().encode({version});
  expect_same(test::describe(TransitionDecoder().decode(bytes)), test::describe(Snapshot{version}));

  Scene scene;
  scene.adopt(version);
  version->producers.for_each([&](Slot, const SceneProducer& producer) {
    if (producer.name.empty()) return;
    const Step step = snapshot(*version, producer.name);
    for (const Resource& resource : resources_of(step)) scene.resources().add(resource);
    scene.apply(scene.join(producer.name),
                std::get<Step>(decode(encode({.body = step}).joined()).body));
  });
  expect_same(test::describe_content(*scene.version()), test::describe_content(*version));
}

}  // namespace oriel::fuzz
