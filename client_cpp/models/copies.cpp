#include "client_cpp/models/copies.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/texts.hpp"

namespace oriel::inline client {
namespace {

template <class T>
Array<T> row(const Array<T>& array, std::size_t width, std::uint32_t index) {
  return array.size() <= width ? array : array.slice(width * index, width);
}

Instances instance(const Instances& all, std::uint32_t i) {
  return {row(all.xyz, 3, i),    row(all.xyz64, 3, i),  row(all.xyzw, 4, i),
          row(all.scales, 3, i), row(all.colors, 4, i), row(all.worlds, 1, i),
          row(all.scalars, 1, i)};
}

Array<char> text_of(std::string_view text) { return pack_texts(std::array{std::string(text)}); }

/// How a node of several instances is split among several copies: into the fewer nodes.
struct Split {
  std::uint32_t instances;
  std::uint32_t copies;

  bool by_copy() const { return copies < instances; }
  std::uint32_t nodes() const { return std::min(instances, copies); }
  std::string name(const std::string& whole, std::uint32_t index) const {
    return by_copy() ? fmt::format("{}@{}", whole, index) : fmt::format("{}[{}]", whole, index);
  }
};

}  // namespace

Asset copies_of(Asset asset, std::uint32_t count) {
  if (count == 1) return asset;
  if (count == 0) throw Error(ErrorCode::out_of_range, "count", "must be at least 1");
  std::size_t instances = 0;
  std::size_t nodes = 0;
  for (const AddNode& node : asset.nodes) {
    instances += node.count;
    nodes += Split{node.count, count}.nodes();
  }
  check_limit(instances * count, kIdBlockSize - 1, "instances", "count");
  check_limit(nodes, kMaxNodes, "nodes", "count");

  std::map<std::string, Split> splits;
  for (const AddNode& node : std::exchange(asset.nodes, {})) {
    const Split split{node.count, count};
    const std::vector<std::string_view> texts = unpack_texts(node.texts);
    const bool parent_is_split = splits.contains(node.parent);
    for (std::uint32_t i = 0; i < split.nodes(); ++i) {
      AddNode& part = asset.nodes.emplace_back(node);
      if (!split.by_copy()) part.count = count;
      if (node.count == 1) continue;
      part.name = split.name(node.name, i);
      if (parent_is_split) part.parent = split.name(node.parent, i);
      if (!split.by_copy()) part.instances = instance(node.instances, i);
      if (!split.by_copy() && texts.size() > 1) part.texts = text_of(texts[i]);
      if (split.by_copy() && !parent_is_split) part.parent_instance = i;
    }
    if (node.count != 1) splits[node.name] = split;
  }
  for (const SetLight& light : std::exchange(asset.lights, {})) {
    const auto carrier = splits.find(light.parent);
    if (carrier == splits.end()) {
      asset.lights.push_back(light);
      continue;
    }
    const Split& split = carrier->second;
    check_limit(asset.lights.size() + split.nodes(), kMaxLights, "lights", "count");
    for (std::uint32_t i = 0; i < split.nodes(); ++i) {
      asset.lights.push_back(
          {split.name(light.name, i), light.patch, true, split.name(light.parent, i)});
    }
  }
  return asset;
}

}  // namespace oriel::inline client
