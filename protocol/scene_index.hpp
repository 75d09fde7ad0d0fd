#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "protocol/scene_version.hpp"

namespace oriel {

// Look-ups into the version that is being edited. Each follows its table through `add` and
// `remove` alone, so undoing a step is those calls for the slots that differ.

/// Gives out the lowest free slot.
class SlotPool {
 public:
  Slot next() const { return free_.empty() ? end_ : *free_.begin(); }
  std::size_t used() const { return used_; }

  void take(Slot slot) {
    for (; end_ <= slot; ++end_) free_.insert(free_.end(), end_);
    free_.erase(slot);
    ++used_;
  }
  void give(Slot slot) {
    free_.insert(slot);
    --used_;
  }

 private:
  std::set<Slot> free_;
  Slot used_ = 0;
  /// One past the highest that has been taken.
  Slot end_ = 0;
};

/// Materials or lights, by owner and name.
class ItemIndex {
 public:
  template <class Item>
  void add(Slot slot, const Item& item) {
    slots_.take(slot);
    by_name_.emplace(std::pair(item.owner, item.name), slot);
  }
  template <class Item>
  void remove(Slot slot, const Item& item) {
    slots_.give(slot);
    by_name_.erase({item.owner, item.name});
  }

  const SlotPool& slots() const { return slots_; }
  /// `kNoSlot` if there is none.
  Slot find(Slot owner, const std::string& name) const;
  std::vector<Slot> owned_by(Slot owner) const;
  /// For an error: the nearest of the owner's names.
  std::string suggest(Slot owner, std::string_view name) const;

 private:
  SlotPool slots_;
  std::map<std::pair<Slot, std::string>, Slot> by_name_;
};

class LightIndex : public ItemIndex {
 public:
  void add(Slot slot, const SceneLight& light);
  void remove(Slot slot, const SceneLight& light);
  std::vector<Slot> carried_by(Slot node) const;

 private:
  std::set<std::pair<Slot, Slot>> node_and_light_;
};

class NodeIndex {
 public:
  void add(Slot slot, const SceneNode& node);
  void remove(Slot slot, const SceneNode& node);
  /// For a node that stays. Either may be `kNoSlot`.
  void change_material(Slot from, Slot to);
  /// The same for the materials that styles name. Either may be null.
  void change_style(const NodeStyle* from, const NodeStyle* to);
  void change_ids(Slot slot, const SceneNode& from, const SceneNode& to);

  const SlotPool& slots() const { return slots_; }
  /// These give `kNoSlot` if there is none.
  Slot find(std::string_view name) const;
  Slot find_id(std::uint32_t id) const;
  std::vector<Slot> children_of(Slot parent) const;
  std::vector<Slot> owned_by(Slot owner) const;
  std::uint32_t users_of(Slot material) const;
  std::string suggest(std::string_view name) const;

  /// The lowest id from `first` on that starts `count` free ones, all below `end`. Those of the
  /// node `mover` count as free.
  std::optional<std::uint32_t> free_ids(std::uint64_t first, std::uint32_t count, std::uint64_t end,
                                        Slot mover) const;

 private:
  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  struct IdRange {
    std::uint32_t first;
    Slot slot;
  };

  void add_ids(Slot slot, const SceneNode& node);
  void remove_ids(Slot slot, const SceneNode& node);

  SlotPool slots_;
  std::unordered_map<std::string, Slot, NameHash, std::equal_to<>> by_name_;
  std::map<std::uint32_t, IdRange> by_last_id_;
  /// A node with no instances holds no ids.
  std::set<std::pair<Slot, Slot>> owner_and_empty_node_;
  std::set<std::pair<Slot, Slot>> parent_and_child_;
  std::vector<std::uint32_t> material_users_;
};

}  // namespace oriel
