#include "renderer/geometry/instance_table.hpp"

#include <algorithm>

namespace oriel {
namespace {

/// Gathers runs of records, given in order, into few uploads.
template <class Record>
class Uploader {
 public:
  Uploader(gl::Table& table, const std::vector<Record>& records)
      : table_(table), records_(records) {}

  void add(std::size_t first, std::size_t count) {
    constexpr std::size_t kWidestGap = 256;
    if (first_ == end_ || first > end_ + kWidestGap) {
      flush();
      first_ = first;
    }
    end_ = first + count;
  }

  void flush() {
    table_.buffer().write(first_, std::span(records_).subspan(first_, end_ - first_));
  }

 private:
  gl::Table& table_;
  const std::vector<Record>& records_;
  std::size_t first_ = 0;
  std::size_t end_ = 0;
};

bool same_layout(const SceneNode& a, const SceneNode& b) {
  return a.count == b.count && a.first_id == b.first_id && a.parent == b.parent &&
         a.layer == b.layer && a.part_of_parent == b.part_of_parent && a.label == b.label &&
         a.instances.worlds.same_as(b.instances.worlds);
}

bool same_poses(const Instances& a, const Instances& b) {
  return a.xyz.same_as(b.xyz) && a.xyz64.same_as(b.xyz64) && a.xyzw.same_as(b.xyzw) &&
         a.scales.same_as(b.scales);
}

}  // namespace

bool InstanceTable::update(const SceneVersion& before, const SceneVersion& now,
                           const MaterialTable& materials, MeshStore& meshes) {
  bool new_layout = instance_table_.buffer().size() == 0;
  nodes_.resize(std::max<std::size_t>(nodes_.size(), now.nodes.capacity()));
  now.nodes.for_each_change(before.nodes, [&](Slot slot, const auto* was, const auto* is) {
    new_layout |= note_change(slot, was, is, meshes);
  });

  if (new_layout) {
    lay_out(now);
  } else {
    std::vector<bool> edited;
    now.materials.for_each_change(before.materials, [&](Slot slot, const auto*, const auto*) {
      edited.resize(slot + 1);
      edited[slot] = true;
    });
    if (!edited.empty()) {
      now.nodes.for_each([&](Slot slot, const SceneNode& node) {
        if (node.material < edited.size() && edited[node.material]) mark(slot, false, true);
      });
    }
    // Children move with their parents. The list grows as it is walked, so a parent that was
    // passed before it was known to move is listed again by `mark`.
    for (std::size_t i = 0; i < marked_.size(); ++i) {  // NOLINT(modernize-loop-convert)
      if (!nodes_[marked_[i]].moved) continue;
      for (const Slot child : nodes_[marked_[i]].children) mark(child, true, false);
    }
  }
  if (marked_.empty() && !new_layout) return false;
  write_marked(now, materials);
  return true;
}

bool InstanceTable::note_change(Slot slot, const SceneNode* before, const SceneNode* now,
                                MeshStore& meshes) {
  PlacedNode& placed = nodes_[slot];
  if (now == nullptr) {
    placed = {};
    return true;
  }
  const bool reshaped = before == nullptr || !same_geometry(*before, *now);
  if (reshaped) placed.mesh = now->geometry.mesh != nullptr ? meshes.get(*now) : nullptr;
  const bool deformed =
      !now->vertices.empty() && (reshaped || !before->vertices.same_as(now->vertices));
  if (deformed) meshes.deform(*placed.mesh, now->vertices.span());
  if (reshaped || !same_layout(*before, *now)) return true;

  mark(slot, deformed || !same_poses(before->instances, now->instances),
       before->material != now->material ||
           !before->instances.colors.same_as(now->instances.colors));
  return false;
}

void InstanceTable::mark(Slot slot, bool moved, bool restyled) {
  PlacedNode& placed = nodes_[slot];
  if ((moved && !placed.moved) || (restyled && !placed.restyled)) marked_.push_back(slot);
  placed.moved |= moved;
  placed.restyled |= restyled;
}

void InstanceTable::lay_out(const SceneVersion& version) {
  marked_.clear();
  for (PlacedNode& placed : nodes_) placed = {.mesh = std::move(placed.mesh)};
  version.nodes.for_each([&](Slot slot, const SceneNode& node) {
    if (node.parent != kNoSlot) nodes_[node.parent].children.push_back(slot);
    if (node.geometry.kind != ShapeKind::none) mark(slot, true, true);
  });
  // By id and not by slot, so that depth ties do not depend on how the scene came to be.
  std::sort(marked_.begin(), marked_.end(), [&](Slot a, Slot b) {
    return version.nodes.get(a)->first_id < version.nodes.get(b)->first_id;
  });
  const auto pieces_of = [&](Slot slot) {
    return nodes_[slot].mesh != nullptr ? nodes_[slot].mesh->outline.pieces.size() : 1;
  };

  std::size_t total = 0;
  for (const Slot slot : marked_) total += pieces_of(slot) * version.nodes.get(slot)->count;
  instance_table_.reserve(total * sizeof(glsl::Instance));
  look_table_.reserve(total * sizeof(glsl::Look));
  instances_.resize(total);
  looks_.resize(total);

  order_.clear();
  layer_features_.clear();
  std::uint32_t first = 0;
  for (const Slot slot : marked_) {
    const SceneNode& node = *version.nodes.get(slot);
    PlacedNode& placed = nodes_[slot];
    placed.first = first;
    placed.records = pieces_of(slot) * node.count;
    placed.layer = &layer_features_[node.layer];
    const MeshPtr& mesh = node.geometry.mesh;
    order_.add(version, node, first, pieces_of(slot), mesh != nullptr ? mesh->faces.size() / 3 : 2);
    first += placed.records;
  }
  order_.finish();
}

void InstanceTable::write_marked(const SceneVersion& version, const MaterialTable& materials) {
  const auto by_place = [&](Slot a, Slot b) { return nodes_[a].first < nodes_[b].first; };
  if (!std::is_sorted(marked_.begin(), marked_.end(), by_place)) {
    std::sort(marked_.begin(), marked_.end(), by_place);
  }
  Uploader instances(instance_table_, instances_);
  Uploader looks(look_table_, looks_);
  bool any_restyled = false;
  for (const Slot slot : marked_) {
    PlacedNode& placed = nodes_[slot];
    const bool moved = std::exchange(placed.moved, false);
    const bool restyled = std::exchange(placed.restyled, false);
    if (placed.records == 0 || !(moved || restyled)) continue;
    const NodeRecords records{version, *version.nodes.get(slot), placed.mesh.get(),
                              std::span(instances_).subspan(placed.first, placed.records),
                              std::span(looks_).subspan(placed.first, placed.records)};
    if (restyled) {
      placed.features = write_looks(records, materials);
      looks.add(placed.first, placed.records);
      any_restyled = true;
    }
    if (moved) write_poses(records);
    instances.add(placed.first, placed.records);
  }
  instances.flush();
  looks.flush();
  marked_.clear();
  order_.forget_extents();

  if (!any_restyled) return;
  for (auto& [name, features] : layer_features_) features = {};
  for (const PlacedNode& placed : nodes_) {
    if (placed.layer != nullptr) *placed.layer |= placed.features;
  }
}

SceneFeatures InstanceTable::features(const LayerFilter& layers) const {
  SceneFeatures all;
  for (const auto& [name, features] : layer_features_) {
    if (layers.shows(name)) all |= features;
  }
  return all;
}

void InstanceTable::bind() const {
  instance_table_.bind(glsl::kInstanceUnit);
  look_table_.bind(glsl::kLookUnit);
  order_.bind();
}

}  // namespace oriel
