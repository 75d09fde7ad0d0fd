// Prints all that an importer makes of a file as JSON, for tests that check it number by number.
//   print_model FILE [VARIANT [UNIT]]

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <span>

#include "client_cpp/import/import.hpp"
#include "protocol/error.hpp"

namespace oriel {
namespace {

using nlohmann::json;

template <class T>
json list(const Array<T>& array) {
  return std::vector<T>(array.begin(), array.end());
}

json index_or_null(std::optional<std::size_t> index) { return index ? json(*index) : json(); }

json describe(const Patch& patch) {
  json fields = json::object();
  for (const auto& [path, value] : patch) {
    if (const auto* flag = value.get<bool>()) fields[path] = *flag;
    if (const auto* number = value.get<double>()) fields[path] = *number;
    if (const auto* name = value.get<std::string>()) fields[path] = *name;
    if (const auto* numbers = value.get<Value::Numbers>()) fields[path] = *numbers;
    if (const auto* texture = value.get<TexturePtr>()) fields[path] = list((*texture)->rgba);
  }
  return fields;
}

json describe(const ModelNode& node) {
  json out;
  out["name"] = node.name;
  out["parent"] = index_or_null(node.parent);
  out["material"] = index_or_null(node.material);
  out["part_of_parent"] = node.part_of_parent;
  out["half_extents"] = node.geometry.half_extents;
  const Instances& copies = node.instances;
  out["xyz"] = copies.xyz.empty() ? list(copies.xyz64) : list(copies.xyz);
  out["xyzw"] = list(copies.xyzw);
  out["scales"] = list(copies.scales);
  out["tints"] = list(copies.colors);
  if (out["xyz"].empty()) out["xyz"] = node.position;
  if (out["xyzw"].empty()) out["xyzw"] = node.xyzw;
  if (out["scales"].empty()) out["scales"] = node.scale;
  if (const MeshPtr& mesh = node.geometry.mesh) {
    out["vertices"] = list(mesh->vertices);
    out["faces"] = list(mesh->faces);
    out["normals"] = list(mesh->normals);
    out["tangents"] = list(mesh->tangents);
    out["colors"] = list(mesh->colors);
    out["uv"].push_back(list(mesh->uv));
    for (const Array<float>& uv : mesh->more_uv) out["uv"].push_back(list(uv));
  }
  return out;
}

json describe(const Model& model) {
  json out;
  for (const ModelNode& node : model.nodes) out["nodes"].push_back(describe(node));
  for (const ModelMaterial& material : model.materials) {
    out["materials"].push_back(describe(material.patch));
  }
  for (const ModelLight& light : model.lights) {
    out["lights"][light.name] = describe(light.patch);
    out["lights"][light.name]["node"] = index_or_null(light.node);
  }
  for (const auto& [name, camera] : model.cameras) {
    json& entry = out["cameras"][name];
    entry["size"] = ImageSize{camera.width, camera.height};
    entry["K"] = camera.K;
    entry["pose"] = camera.world_from_camera;
    entry["clip"] = std::array{camera.near, camera.far};
  }
  out["variants"] = model.variants;
  out["guessed"] = model.report.guessed;
  out["missing"] = model.report.missing;
  out["warnings"] = model.report.warnings;
  return out;
}

}  // namespace
}  // namespace oriel

int main(int count, char** words) {
  oriel::ImportOptions options;
  if (count > 2) options.variant = words[2];
  if (count > 3) options.unit = std::stod(words[3]);
  try {
    fmt::print("{}\n", oriel::describe(oriel::import_model(words[1], options)).dump());
  } catch (const oriel::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
