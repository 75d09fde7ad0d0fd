#include "renderer/geometry/instance_order.hpp"

#include "protocol/transforms.hpp"

namespace oriel {
namespace {

template <class Worlds, class Visit>
void for_each_bucket(Worlds& worlds, std::uint32_t world, const LayerFilter& layers, Visit visit) {
  for (const std::int64_t key : {std::int64_t{kEveryWorld}, std::int64_t{world}}) {
    const auto found = worlds.find(key);
    if (found == worlds.end()) continue;
    for (auto& [layer, bucket] : found->second) {
      if (layers.shows(layer)) visit(bucket);
    }
  }
}

}  // namespace

void InstanceOrder::clear() {
  worlds_.clear();
  indices_.clear();
}

void InstanceOrder::add(const SceneVersion& version, const SceneNode& node, std::uint32_t first,
                        std::uint32_t pieces, std::uint64_t primitives) {
  // Consecutive instances of one world are added piece by piece, so that they draw together.
  for (std::uint32_t begin = 0, end = 0; begin < node.count; begin = end) {
    const std::int32_t world = world_of(version, node, begin);
    while (end < node.count && world_of(version, node, end) == world) ++end;
    Bucket& bucket = worlds_[world][node.layer];
    bucket.primitives += primitives * (end - begin);
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
      for (std::uint32_t i = begin; i < end; ++i) {
        bucket.members.push_back(first + piece * node.count + i);
      }
    }
  }
}

void InstanceOrder::finish() {
  for (auto& [world, layers] : worlds_) {
    for (auto& [layer, bucket] : layers) {
      const std::vector<std::uint32_t> members = std::exchange(bucket.members, {});
      bucket.run = {static_cast<std::uint32_t>(indices_.size()),
                    static_cast<std::uint32_t>(members.size())};
      indices_.insert(indices_.end(), members.begin(), members.end());
    }
  }
  buffer_.assign(indices_);
}

void InstanceOrder::forget_extents() {
  for (auto& [world, layers] : worlds_) {
    for (auto& [layer, bucket] : layers) bucket.extent.reset();
  }
}

Selection InstanceOrder::select(std::uint32_t world, const LayerFilter& layers) const {
  Selection selection;
  for_each_bucket(worlds_, world, layers, [&](const Bucket& bucket) {
    selection.runs.push_back(bucket.run);
    selection.primitives += bucket.primitives;
  });
  return selection;
}

Extent InstanceOrder::extent(std::uint32_t world, const LayerFilter& layers,
                             std::span<const glsl::Instance> instances) {
  Extent whole;
  for_each_bucket(worlds_, world, layers, [&](Bucket& bucket) {
    if (!bucket.extent) {
      Extent own;
      for (const std::uint32_t index : indices(bucket.run)) own.add(instances, index);
      bucket.extent = own;
    }
    whole.add(instances, *bucket.extent);
  });
  return whole;
}

}  // namespace oriel
