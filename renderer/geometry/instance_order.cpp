#include "renderer/geometry/instance_order.hpp"

#include <numeric>

#include "protocol/parallel.hpp"
#include "protocol/transforms.hpp"

namespace oriel {
namespace {

/// A run takes whole blocks of the compute rasteriser, so short ones would leave most threads idle.
bool is_listed(std::uint32_t count) { return count < 4 * glsl::kBlockSize; }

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

bool may_span_worlds(const SceneVersion& version, const SceneNode& node) {
  if (is_deep(node)) return true;
  for (const SceneNode* at = &node; at != nullptr; at = version.nodes.get(at->parent)) {
    if (at->instances.worlds.size() > 1) return true;
  }
  return false;
}

Extent extent_of(const Selection::Run& run, std::span<const glsl::Instance> instances) {
  constexpr std::uint32_t kShare = 1 << 16;
  std::vector<Extent> shares(run.count / kShare + 1);
  run_shares(run.count, kShare, [&](std::uint32_t first, std::uint32_t end) {
    Extent own;
    for (std::uint32_t i = first; i < end; ++i) own.add(instances, run[i]);
    shares[first / kShare] = own;
  });
  Extent whole;
  for (const Extent& share : shares) whole.add(instances, share);
  return whole;
}

}  // namespace

void InstanceOrder::add(const SceneVersion& version, Slot slot, std::uint32_t first,
                        std::uint32_t pieces, std::uint64_t primitives) {
  const SceneNode& node = *version.nodes.get(slot);
  if (slot >= memberships_.size()) memberships_.resize(version.nodes.capacity());
  const bool several_worlds = may_span_worlds(version, node);
  for (std::uint32_t begin = 0, end = 0; begin < node.count; begin = end) {
    const std::int32_t world = world_of(version, node, begin);
    if (!several_worlds) end = node.count;
    while (end < node.count && world_of(version, node, end) == world) ++end;
    Bucket& bucket = worlds_[world][node.layer];
    note_changed(bucket);
    // All instances together make one span of all pieces.
    const std::uint32_t spans = end - begin == node.count ? 1 : pieces;
    const std::uint32_t count = (end - begin) * (pieces / spans);
    for (std::uint32_t span = 0; span < spans; ++span) {
      const std::uint32_t start = first + span * node.count + begin;
      bucket.spans.emplace_hint(bucket.spans.end(), start,
                                Span{slot, count, span == 0 ? primitives * (end - begin) : 0,
                                     node.geometry.mesh != nullptr});
      memberships_[slot].push_back({&bucket, start, is_listed(count)});
    }
  }
}

void InstanceOrder::remove(Slot slot) {
  if (slot >= memberships_.size()) return;
  note_moved(slot);
  for (const Membership& member : std::exchange(memberships_[slot], {})) {
    member.bucket->spans.erase(member.first);
    note_changed(*member.bucket);
  }
}

void InstanceOrder::note_changed(Bucket& bucket) {
  if (!std::exchange(bucket.changed, true)) changed_.push_back(&bucket);
}

void InstanceOrder::note_moved(Slot slot) {
  for (const Membership& member : memberships_[slot]) {
    member.bucket->extent.reset();
    if (member.listed) {
      member.bucket->list_extent.reset();
    } else {
      member.bucket->span_extents.erase(member.first);
      still_.erase(member.first);
    }
  }
}

void InstanceOrder::finish() {
  buffer_.reserve(0);
  bool any_empty = false;
  for (Bucket* bucket : std::exchange(changed_, {})) {
    bucket->changed = false;
    bucket->list.clear();
    for (const auto& [first, span] : bucket->spans) {
      if (!is_listed(span.count)) continue;
      bucket->list.resize(bucket->list.size() + span.count);
      std::iota(bucket->list.end() - span.count, bucket->list.end(), first);
    }
    bucket->place.emplace(places_, bucket->list.size());
    buffer_.reserve(bucket->place->end() * sizeof(std::uint32_t), true);
    buffer_.write(bucket->place->first(), bucket->list);
    append(*bucket, {}, bucket->all = {});
    any_empty |= bucket->spans.empty();
  }
  if (!any_empty) return;
  for (auto& [world, layers] : worlds_) {
    std::erase_if(layers, [](const auto& entry) { return entry.second.spans.empty(); });
  }
  std::erase_if(worlds_, [](const auto& entry) { return entry.second.empty(); });
}

void InstanceOrder::append(const Bucket& bucket, const std::vector<bool>& hidden,
                           Selection& selection) {
  const std::uint32_t* entry = bucket.list.data();
  bool goes_on = false;
  for (const auto& [first, span] : bucket.spans) {
    const bool listed = is_listed(span.count);
    const bool shown = hidden.empty() || !hidden[span.slot];
    if (shown && !listed) {
      selection.runs.push_back({first, span.count, nullptr});
    } else if (shown && goes_on) {
      selection.runs.back().count += span.count;
    } else if (shown) {
      const auto place = static_cast<std::uint32_t>(entry - bucket.list.data());
      selection.runs.push_back({bucket.place->first() + place, span.count, entry});
    }
    if (shown) {
      selection.primitives += span.primitives;
      (span.is_mesh ? selection.has_meshes : selection.has_shapes) = true;
    }
    if (listed) entry += span.count;
    goes_on = shown && listed;
  }
}

Selection InstanceOrder::select(std::uint32_t world, const LayerFilter& layers,
                                const std::vector<bool>& hidden) const {
  Selection selection;
  for_each_bucket(worlds_, world, layers, [&](const Bucket& bucket) {
    if (!hidden.empty()) return append(bucket, hidden, selection);
    selection.runs.insert(selection.runs.end(), bucket.all.runs.begin(), bucket.all.runs.end());
    selection.primitives += bucket.all.primitives;
    selection.has_meshes |= bucket.all.has_meshes;
    selection.has_shapes |= bucket.all.has_shapes;
  });
  return selection;
}

Selection::Run InstanceOrder::narrowed(const Selection::Run& run, const glsl::View& view,
                                       std::span<const glsl::Instance> instances,
                                       std::vector<std::uint32_t>& room) const {
  // A grid costs about as much as so many views spend on culling without one.
  constexpr int kViewsBeforeGrid = 6;
  constexpr std::uint32_t kFewestInGrid = 8192;
  if (run.listed != nullptr || run.count < kFewestInGrid) return run;
  Stillness& still = still_[run.first];
  if (!still.grid) {
    if (++still.views <= kViewsBeforeGrid) return run;
    still.grid.emplace(instances.subspan(run.first, run.count), run.first);
  }
  if (!still.grid->find(view, room)) return run;
  return {0, static_cast<std::uint32_t>(room.size()), room.data()};
}

Extent InstanceOrder::extent(std::uint32_t world, const LayerFilter& layers,
                             std::span<const glsl::Instance> instances) {
  Extent whole;
  for_each_bucket(worlds_, world, layers, [&](Bucket& bucket) {
    if (!bucket.list_extent) {
      const auto count = static_cast<std::uint32_t>(bucket.list.size());
      bucket.list_extent = extent_of({0, count, bucket.list.data()}, instances);
    }
    if (!bucket.extent) {
      bucket.extent = bucket.list_extent;
      for (const Selection::Run& run : bucket.all.runs) {
        if (run.listed != nullptr) continue;
        const auto [known, is_new] = bucket.span_extents.try_emplace(run.first);
        if (is_new) known->second = extent_of(run, instances);
        bucket.extent->add(instances, known->second);
      }
    }
    whole.add(instances, *bucket.extent);
  });
  return whole;
}

}  // namespace oriel
