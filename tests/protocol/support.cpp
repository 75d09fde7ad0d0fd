#include "tests/protocol/support.hpp"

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

template <class T>
std::string name_at(const SlotTable<T>& table, Slot slot) {
  return slot == kNoSlot ? "-" : table.get(slot)->name;
}

}  // namespace

std::string refused(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return std::string(to_string(error.code())) + (error.path().empty() ? "" : " ") + error.path();
  }
  return "no error";
}

std::string message_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

AddNode box(std::string name, std::uint32_t count, std::string parent) {
  return {.name = std::move(name),
          .parent = std::move(parent),
          .geometry = {ShapeKind::box, {0.5, 0.5, 0.5}},
          .count = count};
}

MeshPtr triangle(float size) {
  return make_mesh({.vertices = array({0, 0, 0, size, 0, 0, 0, size, 0}),
                    .faces = array<std::uint32_t>({0, 1, 2})});
}

TexturePtr pixel(std::uint8_t grey) {
  return make_texture(
      {.width = 1, .height = 1, .rgba = array<std::uint8_t>({grey, grey, grey, 255})});
}

TexturePtr glow(float radiance) {
  return make_texture({.width = 1, .height = 1, .radiance = array({radiance, 0, 0})});
}

void deliver(Scene& scene, Writer writer, const Step& step) {
  std::vector<Resource> held;
  for (const Resource& resource : resources_of(step)) {
    held.push_back(scene.resources().add(through_wire(Upload{resource}).resource));
  }
  scene.apply(writer, through_wire(step));
}

std::string describe(const SceneVersion& version) {
  std::multiset<std::string> lines;
  version.nodes.for_each([&](Slot, const SceneNode& node) {
    const Instances& i = node.instances;
    const auto list = [](const auto& numbers) {
      return fmt::format("[{}]", fmt::join(numbers, " "));
    };
    lines.insert(fmt::format(
        "{} {} under {} of {} shape {} {} {} layer {} label {} ids {}+{} {} {} {} {} {} {} {} {}",
        node.part_of_parent ? "part" : "node", node.name, name_at(version.nodes, node.parent),
        name_at(version.materials, node.material), static_cast<int>(node.geometry.kind),
        list(node.geometry.half_extents),
        node.geometry.mesh ? list(node.geometry.mesh->vertices) : "", node.layer, node.label,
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
  });
  version.materials.for_each([&](Slot, const SceneMaterial& material) {
    lines.insert("material " + material.name + text_of(material.layer));
  });
  version.lights.for_each([&](Slot, const SceneLight& light) {
    lines.insert("light " + light.name + " on " + name_at(version.nodes, light.parent) +
                 text_of(light.layer));
  });
  return fmt::format("step {} at {}: {} nodes, {} instances, {} diverged\nsettings{}\n{}",
                     version.step, version.time, version.node_count, version.instance_count,
                     version.diverged_node_count, text_of(version.settings->layer),
                     fmt::join(lines, "\n"));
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
