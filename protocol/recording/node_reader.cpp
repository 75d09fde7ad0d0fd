// ChangeReader's reading of nodes: first each by itself, then their places among the others.

#include <algorithm>
#include <cmath>

#include "protocol/limits.hpp"
#include "protocol/node_arrays.hpp"
#include "protocol/recording/change_reader.hpp"
#include "protocol/recording/node_parts.hpp"
#include "protocol/style.hpp"
#include "protocol/text.hpp"
#include "protocol/texts.hpp"

namespace oriel::recording {
namespace {

std::shared_ptr<const Camera> read_camera(UnitReader& unit, const stored::Camera* stored) {
  if (stored == nullptr) return nullptr;
  const Camera camera{.projection = static_cast<Projection>(stored->projection()),
                      .width = stored->width(),
                      .height = stored->height(),
                      .K = unit.fixed<double, 9>(stored->intrinsics()),
                      .distortion = unit.fixed<double, 8>(stored->distortion()),
                      .world_from_camera = unit.fixed<double, 16>(stored->pose()),
                      .near = stored->near(),
                      .far = stored->far(),
                      .world = stored->world()};
  validate(camera);
  return std::make_shared<const Camera>(camera);
}

/// Arrays that it shares with `sound` have been checked before.
void check_arrays(const SceneNode& node, const SceneNode& sound) {
  const Instances& all = node.instances;
  require(all.xyz.empty() || all.xyz64.empty(), "a node has two arrays of positions");
  require(all.scalars.empty() || node.vertex_scalars.empty(), "a node has two arrays of scalars");
  for (const std::size_t rows : {node.diverged.size(), node.jumps.size()}) {
    require(rows == 0 || rows == node.count, "a node's flags do not match its count");
  }
  const auto [low, high] = node.scalar_extent.value_or(std::array<float, 2>{});
  require(std::isfinite(low) && std::isfinite(high) && low <= high, "a node's extent is no range");

  SceneNode fresh{.geometry = node.geometry, .count = node.count, .scalar_extent = {{0, 0}}};
  SceneNode changed{
      .instances = all, .vertices = node.vertices, .vertex_scalars = node.vertex_scalars};
  for_each_array(changed, sound, [](std::uint16_t, auto& array, const auto& was) {
    if (array.same_as(was)) array = {};
  });
  update_arrays(fresh,
                {.instances = std::move(changed.instances),
                 .vertices = std::move(changed.vertices),
                 .vertex_scalars = std::move(changed.vertex_scalars)},
                BadPoses::refuse);
  check_annotation(node, !node.texts.same_as(sound.texts));
}

}  // namespace

bool ChangeReader::read_nodes(UnitReader& unit, const stored::Change& change) {
  // Those that leave the index, enter it, or both.
  std::vector<ChangedNode> moved;
  each_slot(unit, change.nodes(), kMaxNodes, [&](const stored::Node& stored) {
    const SceneNode* before = version_->nodes.get(stored.slot());
    if (stored.removed()) meshless_.erase(stored.slot());
    std::shared_ptr<SceneNode> now = stored.removed() ? nullptr : read_node(unit, stored, before);
    for (const auto& [node, sign] : {std::pair(before, -1), {now.get(), 1}}) {
      if (node == nullptr) continue;
      draft_.node_count += sign;
      draft_.instance_count += std::int64_t{sign} * node->count;
      draft_.diverged_node_count += node->diverged.empty() ? 0 : sign;
    }
    draft_.nodes.set(stored.slot(), now);
    if (!now || stored.description() != nullptr || stored.style() != nullptr) {
      moved.push_back({stored.slot(), before, std::move(now)});
    }
  });

  for (const auto& [slot, before, now] : moved) {
    if (before != nullptr) index_.remove(slot, *before);
  }
  for (const auto& [slot, before, now] : moved) {
    const bool stays = before != nullptr && now && before->serial == now->serial &&
                       before->parent == now->parent && before->count == now->count;
    require(stays || index_.children_of(slot).empty(), "a node's parent is gone");
  }
  const bool new_tree = !moved.empty();
  std::erase_if(moved, [](const ChangedNode& changed) { return !changed.now; });
  std::ranges::sort(moved, {}, [](const ChangedNode& changed) { return changed.now->serial; });
  for (const auto& [slot, before, now] : moved) {
    check_place(*now);
    const SceneNode* parent = draft_.nodes.get(now->parent);
    now->depth = parent != nullptr ? parent->depth + 1 : 1;
    if (!now->own_style) now->style = parent != nullptr ? parent->style : plain_style_;
    for (const Slot material : now->style ? now->style->materials() : std::vector<Slot>()) {
      require(material == kNoSlot || draft_.materials.get(material) != nullptr,
              "a style's material is missing");
    }
    index_.add(slot, *now);
  }
  return new_tree;
}

std::shared_ptr<SceneNode> ChangeReader::read_node(UnitReader& unit, const stored::Node& stored,
                                                   const SceneNode* before) {
  static const SceneNode blank;
  require(before != nullptr || stored.description() != nullptr, "a new node is not described");
  auto node = std::make_shared<SceneNode>(before != nullptr ? *before : blank);
  const auto aside = meshless_.extract(stored.slot());
  if (aside) std::tie(node->vertices, node->vertex_scalars) = std::tuple_cat(aside.mapped());
  const bool has_mesh =
      stored.description() != nullptr ? describe(unit, *stored.description(), *node) : !aside;

  for (const stored::Numbers& numbers : unit.copy<stored::Numbers>(stored.arrays())) {
    if (numbers.kind() > std::uint16_t(stored::NodeArray::MAX)) {
      warn_("an array is left out that only a later release knows");
    }
    for_each_array(*node, blank, [&](std::uint16_t kind, auto& array, const auto& /*none*/) {
      if (kind == numbers.kind()) array = unit.numbers(numbers, array);
    });
  }
  node->scalar_extent.reset();
  if (const auto* extent = stored.scalar_extent())
    node->scalar_extent = unit.fixed<float, 2>(extent);
  if (!has_mesh) {
    meshless_[stored.slot()] = {std::exchange(node->vertices, {}),
                                std::exchange(node->vertex_scalars, {})};
  }
  check_arrays(*node, stored.description() != nullptr ? blank : *before);
  if (stored.style() != nullptr) read_style(unit, *stored.style(), *node);
  return node;
}

bool ChangeReader::describe(UnitReader& unit, const stored::Description& stored, SceneNode& node) {
  node.name = unit.text(stored.name());
  node.owner = stored.owner();
  node.serial = stored.serial();
  node.parent = slot_of(stored.parent());
  node.parent_instance.reset();
  if (stored.parent_instance().has_value()) node.parent_instance = stored.parent_instance().value();
  node.part_of_parent = stored.part_of_parent();
  node.material = slot_of(stored.material());
  node.layer = unit.text(stored.layer());
  node.label = stored.label();
  node.count = stored.count();
  node.first_id = stored.first_id();
  node.camera = read_camera(unit, stored.camera());
  node.annotation = static_cast<Annotation>(stored.annotation());
  check_name(node.name, "node");
  check_name(node.layer, "layer");
  require(node.count < kIdBlockSize, "a node has too many instances");

  node.geometry = {.kind = static_cast<ShapeKind>(stored.shape()),
                   .half_extents = unit.fixed<float, 3>(stored.half_extents()),
                   .form = static_cast<Form>(stored.form())};
  if (stored.mesh() != nullptr) {
    const std::optional<Resource> mesh = resolve_(*stored.mesh());
    if (!mesh) {
      node.geometry = {};
      return false;
    }
    require(std::holds_alternative<MeshPtr>(*mesh), "a node's mesh is a texture");
    node.geometry.mesh = std::get<MeshPtr>(*mesh);
  }
  check_geometry(node.geometry);
  return true;
}

void ChangeReader::read_style(UnitReader& unit, const stored::Style& stored, SceneNode& node) {
  node.own_style = nullptr;
  if (stored.own() == nullptr) return;
  node.own_style = std::make_shared<const Patch>(fields(unit, style_fields(), stored.own()));
  auto style = std::make_shared<NodeStyle>();
  style->layer = fields(unit, style_fields(), stored.all());
  style->layer.insert(defaults_.style.begin(), defaults_.style.end());
  style->values = resolve_style(style->layer);
  style->material = slot_of(stored.material());
  style->overlay = slot_of(stored.overlay());
  unit.each(stored.remap(), [&](const stored::Remap& pair) {
    style->remap[unit.text(pair.name())] = slot_of(pair.material());
  });
  node.style = std::move(style);
}

void ChangeReader::check_place(const SceneNode& node) const {
  check_owner(node.owner);
  require(index_.find(node.name) == kNoSlot, "two nodes have one name");
  require(node.material == kNoSlot || draft_.materials.get(node.material) != nullptr,
          "a node's material is missing");
  const std::uint64_t end = std::uint64_t{node.first_id} + node.count;
  require(node.first_id != 0 && node.first_id / kIdBlockSize == node.owner &&
              end <= (std::uint64_t{node.owner} + 1) * kIdBlockSize &&
              (node.count == 0 || index_.free_ids(node.first_id, node.count, end, kNoSlot)),
          "a node's ids are not its own");
  if (node.parent == kNoSlot) {
    return require(!node.parent_instance && !node.part_of_parent, "a node has no parent");
  }
  const SceneNode* above = draft_.nodes.get(node.parent);
  require(above != nullptr && above->serial < node.serial, "a node's parent is missing");
  require(node.parent_instance ? *node.parent_instance < above->count
                               : above->count == 1 || above->count == node.count,
          "a node's count does not suit its parent's");
  require(above->depth < kMaxNodeDepth, "the tree of nodes is too deep");
}

}  // namespace oriel::recording
