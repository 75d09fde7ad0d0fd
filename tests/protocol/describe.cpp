#include "tests/protocol/describe.hpp"

#include <fmt/format.h>

#include <set>

#include "protocol/field_table.hpp"
#include "protocol/style.hpp"
#include "protocol/texts.hpp"

namespace oriel::test {
namespace {

std::string text_of(const Patch& patch) {
  std::string text;
  for (const auto& [path, value] : patch) text += " " + path + "=" + to_string(value);
  return text;
}

std::string list(const auto& numbers) { return fmt::format("[{}]", fmt::join(numbers, " ")); }

std::string text_of(const Camera& camera) {
  return fmt::format("{} {}x{} {} {} {} {} to {} in {}", static_cast<int>(camera.projection),
                     camera.width, camera.height, list(camera.K), list(camera.distortion),
                     list(camera.world_from_camera), camera.near, camera.far, camera.world);
}

template <class T>
std::string name_at(const SlotTable<T>& table, Slot slot) {
  return slot == kNoSlot ? "-" : table.get(slot)->name;
}

}  // namespace

std::string describe_content(const SceneVersion& version) {
  std::multiset<std::string> lines;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    const Instances& i = node.instances;
    lines.insert(fmt::format(
        "{} {} under {} of {} shape {} {} {} layer {} label {} ids {}+{} {} {} {} {} {} {} {} {}",
        node.part_of_parent ? "part" : "node", node.name, name_at(version.nodes, node.parent),
        name_at(version.materials, node.material), static_cast<int>(node.geometry.kind),
        list(node.geometry.half_extents),
        node.geometry.mesh ? to_hex(node.geometry.mesh->hash) : "", node.layer, node.label,
        node.first_id, node.count, list(i.xyz), list(i.xyz64), list(i.xyzw), list(i.scales),
        list(i.colors), list(i.worlds), list(node.vertices), list(node.diverged)));
    lines.insert(fmt::format(
        "{} form {} on instance {} scalars {} {} within {}", node.name,
        static_cast<int>(node.geometry.form), node.parent_instance.value_or(~0U), list(i.scalars),
        list(node.vertex_scalars), node.scalar_extent ? list(*node.scalar_extent) : ""));
    lines.insert(fmt::format("{} drawn with {} style{} texts {}", node.name,
                             name_at(version.materials, drawn_material(version, node)),
                             node.style ? text_of(node.style->layer) : "",
                             node.count != 0 ? list(unpack_texts(node.texts)) : ""));
    lines.insert(fmt::format("{} of {} annotation {} own style{} camera {}", node.name, node.owner,
                             static_cast<int>(node.annotation),
                             node.own_style ? text_of(*node.own_style) : "",
                             node.camera ? text_of(*node.camera) : "-"));
  });
  version.materials.for_each([&](Slot, const SceneMaterial& material) {
    lines.insert(
        fmt::format("material {} of {}{}", material.name, material.owner, text_of(material.layer)));
  });
  version.lights.for_each([&](Slot, const SceneLight& light) {
    lines.insert(fmt::format("light {} of {} on {}{}", light.name, light.owner,
                             name_at(version.nodes, light.parent), text_of(light.layer)));
  });
  for (const auto& [path, owner] : version.settings->owners) {
    lines.insert(fmt::format("setting {} of {}", path, owner));
  }
  return fmt::format("{} nodes, {} instances, {} diverged\nsettings{}\n{}", version.node_count,
                     version.instance_count, version.diverged_node_count,
                     text_of(version.settings->layer), fmt::join(lines, "\n"));
}

std::string describe(const SceneVersion& version) {
  return fmt::format("step {} at {}: {}", version.step, version.time, describe_content(version));
}

std::string describe(const Snapshot& snapshot) {
  std::string text;
  for (const VersionPtr& version : {snapshot.version, snapshot.earlier}) {
    if (!version) continue;
    text += fmt::format("episode {}, {}\n", version->episode, describe(*version));
    version->nodes.for_each([&](Slot slot, const SceneNode& node) {
      text += fmt::format("{} in slot {}, serial {}, owner {}, jumps {}\n", node.name, slot,
                          node.serial, node.owner, fmt::join(node.jumps, " "));
    });
  }
  return text;
}

}  // namespace oriel::test
