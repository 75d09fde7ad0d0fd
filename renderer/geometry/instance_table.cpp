#include "renderer/geometry/instance_table.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "protocol/parallel.hpp"
#include "protocol/style.hpp"

namespace oriel {
namespace {

bool same_place(const SceneNode& a, const SceneNode& b) {
  return a.count == b.count && a.first_id == b.first_id && a.parent == b.parent &&
         a.parent_instance == b.parent_instance && a.layer == b.layer &&
         (a.style == b.style || style_of(a).visible == style_of(b).visible) &&
         a.instances.worlds.same_as(b.instances.worlds);
}

bool same_poses(const Instances& a, const Instances& b) {
  return a.xyz.same_as(b.xyz) && a.xyz64.same_as(b.xyz64) && a.xyzw.same_as(b.xyzw) &&
         a.scales.same_as(b.scales);
}

bool has_moving_bounds(const SceneFeatures& features) {
  return features.has(Features::kBillboards) || features.has(Features::kWind);
}

}  // namespace

bool InstanceTable::update(const SceneVersion& before, const SceneVersion& now,
                           const MaterialTable& materials, MeshStore& meshes) {
  nodes_.resize(std::max<std::size_t>(nodes_.size(), now.nodes.capacity()));
  now.nodes.for_each_change(before.nodes, [&](Slot slot, const auto* was, const auto* is) {
    note_change(slot, was, is, meshes);
  });
  mark_users_of_edited(now, materials);
  if (marked_.empty() && instances_.data() != nullptr) return false;

  std::vector<Slot> parents = marked_;
  while (!parents.empty()) {
    const PlacedNode& parent = nodes_[parents.back()];
    parents.pop_back();
    for (const Slot child : parent.children) {
      if ((parent.outdated & ~nodes_[child].outdated) != 0) parents.push_back(child);
      mark(child, parent.outdated);
    }
  }
  const std::vector<Run> disturbed = begin_disturbance();
  place_marked(now);
  write_marked(now, materials);
  for (const auto [first, count] : disturbed) disturbance_.add(instances_.subspan(first, count));
  if (std::exchange(features_outdated_, false)) sum_features(now);
  return true;
}

void InstanceTable::note_change(Slot slot, const SceneNode* before, const SceneNode* now,
                                MeshStore& meshes) {
  PlacedNode& placed = nodes_[slot];
  reparent(slot, before != nullptr ? before->parent : kNoSlot,
           now != nullptr ? now->parent : kNoSlot);
  if (now == nullptr) {
    placed.mesh = nullptr;
    placed.was_resized = false;
    mark(slot, kAll);
    return;
  }
  const bool reshaped = before == nullptr || !same_geometry(*before, *now);
  if (reshaped) placed.mesh = now->geometry.mesh != nullptr ? meshes.get(*now) : nullptr;
  const bool deformed =
      placed.mesh != nullptr && meshes.update(*placed.mesh, reshaped ? nullptr : before, *now);
  if (reshaped || !same_place(*before, *now)) {
    placed.was_resized |= !reshaped && before->count != now->count;
    features_outdated_ |= before != nullptr && before->layer != now->layer;
    mark(slot, kAll);
    return;
  }
  if (deformed || !same_poses(before->instances, now->instances)) mark(slot, kPoses);
  if (!same_looks(*before, *now)) mark(slot, kLooks);
  if (!before->instances.scalars.same_as(now->instances.scalars)) mark(slot, kScalars);
}

void InstanceTable::reparent(Slot slot, Slot from, Slot to) {
  if (from == to) return;
  std::uint32_t& place = nodes_[slot].place_among_siblings;
  if (from != kNoSlot) {
    std::vector<Slot>& siblings = nodes_[from].children;
    nodes_[siblings.back()].place_among_siblings = place;
    siblings[place] = siblings.back();
    siblings.pop_back();
  }
  if (to == kNoSlot) return;
  place = nodes_[to].children.size();
  nodes_[to].children.push_back(slot);
}

void InstanceTable::mark(Slot slot, unsigned outdated) {
  if (nodes_[slot].outdated == 0) marked_.push_back(slot);
  nodes_[slot].outdated |= outdated;
}

void InstanceTable::mark_users_of_edited(const SceneVersion& now, const MaterialTable& materials) {
  const std::vector<bool>& edited = materials.edited();
  if (edited.empty()) return;
  now.nodes.for_each([&](Slot slot, const SceneNode& node) {
    if (uses_any(node, edited)) mark(slot, kLooks);
  });
}

std::vector<InstanceTable::Run> InstanceTable::begin_disturbance() {
  disturbance_ = Disturbance(true);
  std::vector<Run> runs;
  std::size_t records = 0;
  for (const Slot slot : marked_) {
    // Placing one node may move the records of others.
    records += nodes_[slot].run.count;
    if ((nodes_[slot].outdated & kPlace) != 0 || records > Disturbance::kMostInstances) return {};
    if (nodes_[slot].run.count != 0) runs.push_back(nodes_[slot].run);
  }
  disturbance_ = Disturbance(false);
  for (const auto [first, count] : runs) disturbance_.add(instances_.subspan(first, count));
  return runs;
}

void InstanceTable::place_marked(const SceneVersion& version) {
  const auto pieces_of = [&](Slot slot) {
    return nodes_[slot].mesh != nullptr ? nodes_[slot].mesh->outline.pieces.size() : 1;
  };
  for (const Slot slot : marked_) {
    PlacedNode& placed = nodes_[slot];
    if ((placed.outdated & kPlace) == 0) continue;
    if (std::exchange(placed.run, {}).count != 0) layout_.remove({placed.first_id, slot});
    order_.remove(slot);
    const SceneNode* node = version.nodes.get(slot);
    const bool drawn =
        node != nullptr && node->geometry.kind != ShapeKind::none && style_of(*node).visible;
    if (const std::uint64_t records = drawn ? pieces_of(slot) * node->count : 0; records != 0) {
      placed.first_id = node->first_id;
      layout_.add({placed.first_id, slot}, records, placed.was_resized);
    } else {
      features_outdated_ |= std::exchange(placed.features, {}) != SceneFeatures{};
    }
  }

  const std::vector<RecordLayout::Placement> placements = layout_.settle();
  // This refuses more records than a device can number.
  instance_table_.open(layout_.end() * sizeof(glsl::Instance));
  look_table_.open(layout_.end() * sizeof(glsl::Look));
  instances_ = instance_table_.records<glsl::Instance>(layout_.end());
  looks_ = look_table_.records<glsl::Look>(layout_.end());
  for (const auto [slot, first] : placements) order_.remove(slot);
  for (const auto [slot, first] : placements) {
    const SceneNode& node = *version.nodes.get(slot);
    const MeshPtr& mesh = node.geometry.mesh;
    nodes_[slot].run = {static_cast<std::uint32_t>(first),
                        static_cast<std::uint32_t>(pieces_of(slot) * node.count)};
    order_.add(version, slot, first, pieces_of(slot), mesh != nullptr ? mesh->faces.size() / 3 : 2);
    mark(slot, kAll);
  }
  order_.finish();
}

NodeRecords InstanceTable::records_of(const SceneVersion& version, Slot slot) const {
  const auto [first, count] = nodes_[slot].run;
  return {version,
          slot,
          *version.nodes.get(slot),
          nodes_[slot].mesh.get(),
          instances_.subspan(first, count),
          looks_.subspan(first, count)};
}

void InstanceTable::write_marked(const SceneVersion& version, const MaterialTable& materials) {
  std::erase_if(marked_, [&](Slot slot) {
    if (nodes_[slot].run.count == 0) nodes_[slot].outdated = 0;
    return nodes_[slot].outdated == 0;
  });
  const auto by_place = [&](Slot a, Slot b) { return nodes_[a].run.first < nodes_[b].run.first; };
  if (!std::is_sorted(marked_.begin(), marked_.end(), by_place)) {
    std::sort(marked_.begin(), marked_.end(), by_place);
  }

  for (const Slot slot : marked_) {
    PlacedNode& placed = nodes_[slot];
    if ((placed.outdated & (kLooks | kScalars)) == 0) continue;
    if ((placed.outdated & kLooks) == 0) {
      write_scalars(records_of(version, slot));
    } else {
      const SceneFeatures features = write_looks(records_of(version, slot), materials, styles_);
      if (has_moving_bounds(features) || has_moving_bounds(placed.features))
        placed.outdated |= kPoses;
      features_outdated_ |= std::exchange(placed.features, features) != features;
    }
    look_table_.publish(placed.run.first * sizeof(glsl::Look),
                        placed.run.count * sizeof(glsl::Look));
  }
  look_table_.close();
  styles_.upload();

  write_marked_poses(version, materials);
  for (const Slot slot : marked_) {
    PlacedNode& placed = nodes_[slot];
    const unsigned outdated = std::exchange(placed.outdated, 0);
    if (outdated == kScalars) continue;
    if ((outdated & kPoses) != 0) order_.note_moved(slot);
    instance_table_.publish(placed.run.first * sizeof(glsl::Instance),
                            placed.run.count * sizeof(glsl::Instance));
  }
  instance_table_.close();
  marked_.clear();
}

void InstanceTable::write_marked_poses(const SceneVersion& version,
                                       const MaterialTable& materials) {
  struct Part {
    Slot slot;
    std::uint32_t first;
    std::uint32_t end;
  };
  std::vector<std::vector<Part>> shares(1);
  std::uint32_t filled = 0;
  for (const Slot slot : marked_) {
    if ((nodes_[slot].outdated & kPoses) == 0) continue;
    const std::uint32_t count = version.nodes.get(slot)->count;
    for (std::uint32_t first = 0; first < count; first += kThreadShare) {
      if (filled >= kThreadShare) {
        shares.emplace_back();
        filled = 0;
      }
      shares.back().push_back({slot, first, std::min(first + kThreadShare, count)});
      filled += shares.back().back().end - first;
    }
  }
  run_jobs(shares.size(), [&](std::size_t share) {
    // Small nodes lie all over memory. Asking for many at once overlaps the waits.
    constexpr std::size_t kBatch = 32;
    for (std::span<const Part> left = shares[share]; !left.empty();) {
      const std::span<const Part> batch = left.first(std::min(kBatch, left.size()));
      left = left.subspan(batch.size());
      for (const Part& part : batch) prefetch_for_poses(records_of(version, part.slot));
      for (const auto [slot, first, end] : batch) {
        const NodeRecords records = records_of(version, slot);
        write_poses(records, first, end);
        if (has_moving_bounds(nodes_[slot].features)) widen_bounds(records, materials, first, end);
      }
    }
  });
}

void InstanceTable::sum_features(const SceneVersion& version) {
  layer_features_.clear();
  version.nodes.for_each([&](Slot slot, const SceneNode& node) {
    const SceneFeatures& features = nodes_[slot].features;
    if (features != SceneFeatures{}) layer_features_[node.layer] |= features;
  });
}

SceneFeatures InstanceTable::features(const LayerFilter& layers) const {
  SceneFeatures all;
  for (const auto& [name, features] : layer_features_) {
    if (layers.shows(name)) all |= features;
  }
  return all;
}

std::vector<bool> InstanceTable::subtrees(const SceneVersion& version,
                                          const std::vector<std::string>& names) const {
  if (names.empty()) return {};
  const std::unordered_set<std::string_view> named(names.begin(), names.end());
  std::vector<Slot> open;
  version.nodes.for_each([&](Slot slot, const SceneNode& node) {
    if (named.contains(node.name)) open.push_back(slot);
  });
  std::vector<bool> within(nodes_.size());
  while (!open.empty()) {
    const Slot slot = open.back();
    open.pop_back();
    if (within[slot]) continue;
    within[slot] = true;
    open.insert(open.end(), nodes_[slot].children.begin(), nodes_[slot].children.end());
  }
  return within;
}

void InstanceTable::bind() const {
  instance_table_.bind(glsl::kInstanceUnit);
  look_table_.bind(glsl::kLookUnit);
  styles_.bind();
  order_.bind();
}

}  // namespace oriel
