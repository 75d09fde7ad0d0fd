// From an importer's model, or a scene file's steps, to the edits that add it to a scene.
#include "client_cpp/models/asset.hpp"

#include <algorithm>
#include <unordered_map>

#include "protocol/mirror.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

/// Makes a file's names valid, and numbers those that come again: "wheel", "wheel-2".
class UniqueNames {
 public:
  std::string take(const std::string& wanted, const char* if_empty) {
    constexpr std::size_t kMostBytes = 400;
    const std::string base = wanted.empty() ? if_empty : printable(wanted, kMostBytes);
    std::string name = base;
    while (!last_number_.try_emplace(name, 1).second) {
      name = base + "-" + std::to_string(++last_number_[base]);
    }
    return name;
  }

 private:
  std::unordered_map<std::string, std::size_t> last_number_;
};

template <class T, std::size_t N>
Array<T> row_of(const std::array<double, N>& numbers) {
  return Array(std::vector<T>(numbers.begin(), numbers.end()));
}

Instances instances_of(const ModelNode& node) {
  if (node.instance_count > 0) return node.instances;
  const ModelNode plain;
  Instances instances;
  if (node.position != plain.position) instances.xyz64 = row_of<double>(node.position);
  if (node.xyzw != plain.xyzw) instances.xyzw = row_of<float>(node.xyzw);
  if (node.scale != plain.scale) instances.scales = row_of<float>(node.scale);
  return instances;
}

/// Whether all that a model draws is one object, which can then show the model's own id.
bool is_one_object(const Model& model) {
  if (!model.links.empty()) return false;
  const std::size_t itself = model.nodes.size();
  std::vector<std::size_t> objects;
  std::optional<std::size_t> drawn;
  for (const ModelNode& node : model.nodes) {
    const std::size_t above = node.parent ? objects.at(*node.parent) : itself;
    objects.push_back(node.part_of_parent ? above : objects.size());
    if (node.geometry.kind == ShapeKind::none) continue;
    if (node.instance_count > 1 || drawn.value_or(objects.back()) != objects.back()) return false;
    drawn = objects.back();
  }
  return true;
}

void add_joints(Asset& asset, const Model& model) {
  for (const ModelJoint& joint : model.joints) {
    const ModelNode& rest = model.nodes.at(joint.node);
    AddNode& node = asset.nodes[joint.node];
    const AssetJoint& added = asset.joints.emplace_back(
        AssetJoint{joint, node.name, rest.position, rest.xyzw, rest.scale});
    if (!joint.mimic) continue;
    const std::span value(&joint.mimic->offset, 1);
    if (joint.type == JointType::prismatic) {
      node.instances.xyz64 = added.positions(value);
    } else {
      node.instances.xyzw = added.rotations(value);
    }
  }
}

}  // namespace

Asset asset_of(const Model& model) {
  Asset asset{.variants = model.variants, .report = model.report};
  UniqueNames material_names;
  for (const ModelMaterial& material : model.materials) {
    asset.materials.push_back(
        {material_names.take(material.name, "material"), material.patch, true});
  }

  // People ask for links and cameras by name, so those choose first.
  UniqueNames names;
  asset.nodes.resize(model.nodes.size());
  for (const std::size_t link : model.links) {
    const std::string& name = model.nodes.at(link).name;
    asset.nodes[link].name = names.take(name, "link");
    asset.links.emplace_back(name, asset.nodes[link].name);
  }
  for (const ModelCamera& camera : model.cameras) {
    asset.nodes.push_back({.name = names.take(camera.name, "camera"),
                           .camera = std::make_shared<const Camera>(camera.camera)});
  }
  const bool one_object = is_one_object(model);
  for (std::size_t i = 0; i < model.nodes.size(); ++i) {
    const ModelNode& node = model.nodes[i];
    AddNode& add = asset.nodes[i];
    if (add.name.empty()) add.name = names.take(node.name, "node");
    if (node.parent) add.parent = asset.nodes.at(*node.parent).name;
    if (node.material) add.material = asset.materials.at(*node.material).name;
    add.geometry = node.geometry;
    add.layer = node.layer;
    add.style = node.style;
    add.count = std::max(node.instance_count, 1U);
    add.instances = instances_of(node);
    add.part_of_parent = node.part_of_parent || one_object;
  }

  UniqueNames light_names;
  for (const ModelLight& light : model.lights) {
    asset.lights.push_back({light_names.take(light.name, "light"), light.patch, true,
                            light.node ? asset.nodes.at(*light.node).name : ""});
  }
  add_joints(asset, model);
  return asset;
}

Asset asset_of(const std::vector<Step>& steps) {
  Asset asset{.keeps_names = true};
  Mirror scratch;
  for (const Step& step : steps) {
    if (step.time) asset.time = step.time;
    for (const Edit& edit : step.edits) {
      if (const auto* settings = std::get_if<SetSettings>(&edit)) {
        for (const auto& [path, value] : settings->patch) asset.settings[path] = value;
      } else {
        scratch.edit(edit);
      }
    }
  }
  for (Edit& edit : snapshot(*scratch.commit().after()).edits) {
    if (auto* node = std::get_if<AddNode>(&edit)) {
      node->first_id = 0;
      asset.nodes.push_back(std::move(*node));
    } else if (auto* light = std::get_if<SetLight>(&edit)) {
      asset.lights.push_back(std::move(*light));
    } else {
      asset.materials.push_back(std::get<SetMaterial>(std::move(edit)));
    }
  }
  return asset;
}

}  // namespace oriel::inline client
