#include "client_cpp/models/copies.hpp"

#include <fmt/core.h>

#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel::inline client {
namespace {

template <class T>
Array<T> row(const Array<T>& array, std::size_t width, std::uint32_t index) {
  return array.size() <= width ? array : array.slice(width * index, width);
}

Instances instance(const Instances& all, std::uint32_t i) {
  return {row(all.xyz, 3, i),    row(all.xyz64, 3, i),  row(all.xyzw, 4, i),
          row(all.scales, 3, i), row(all.colors, 4, i), row(all.worlds, 1, i)};
}

std::string numbered(const std::string& name, std::uint32_t index) {
  return fmt::format("{}[{}]", name, index);
}

}  // namespace

Asset copies_of(Asset asset, std::uint32_t count) {
  if (count == 1) return asset;
  std::size_t instances = 0;
  for (const AddNode& node : asset.nodes) instances += node.count;
  check_limit(instances * count, kIdBlockSize - 1, "instances", "count");
  check_limit(instances, kMaxNodes, "nodes", "count");

  std::map<std::string, std::uint32_t> split;
  for (const AddNode& node : std::exchange(asset.nodes, {})) {
    for (std::uint32_t i = 0; i < node.count; ++i) {
      AddNode& copy = asset.nodes.emplace_back(node);
      copy.count = count;
      if (node.count == 1) continue;
      copy.name = numbered(node.name, i);
      copy.instances = instance(node.instances, i);
      if (split.contains(node.parent)) copy.parent = numbered(node.parent, i);
    }
    if (node.count > 1) split[node.name] = node.count;
  }
  for (const SetLight& light : std::exchange(asset.lights, {})) {
    const auto carrier = split.find(light.parent);
    if (carrier == split.end()) {
      asset.lights.push_back(light);
      continue;
    }
    check_limit(asset.lights.size() + carrier->second, kMaxLights, "lights", "count");
    for (std::uint32_t i = 0; i < carrier->second; ++i) {
      asset.lights.push_back(
          {numbered(light.name, i), light.patch, true, numbered(light.parent, i)});
    }
  }
  return asset;
}

}  // namespace oriel::inline client
