#pragma once

#include <map>

#include "protocol/recording/stored_fields.hpp"
#include "protocol/scene_index.hpp"

namespace oriel::recording {

/// Applies changes to a scene that starts empty. What it gives is as sound as what a `Scene` does,
/// whatever the input. Once it has thrown, it is of no more use.
class ChangeReader {
 public:
  ChangeReader(Resolve resolve, Warn warn, FormerDefaults defaults);

  VersionPtr apply(UnitReader& unit, const stored::Change& change);

 private:
  /// Null for a node that is removed.
  struct ChangedNode {
    Slot slot;
    const SceneNode* before;
    std::shared_ptr<SceneNode> now;
  };

  Patch fields(UnitReader& unit, const FieldTable& table, const Tables<stored::Field>* fields);
  void read_producers(UnitReader& unit, const stored::Change& change);
  void read_materials(UnitReader& unit, const stored::Change& change);
  void read_lights(UnitReader& unit, const stored::Change& change);
  void read_settings(UnitReader& unit, const stored::Settings& settings);
  void check_owner(Slot owner) const;

  // In node_reader.cpp.
  /// Whether the tree has changed.
  bool read_nodes(UnitReader& unit, const stored::Change& change);
  std::shared_ptr<SceneNode> read_node(UnitReader& unit, const stored::Node& stored,
                                       const SceneNode* before);
  /// False if its mesh is lost.
  bool describe(UnitReader& unit, const stored::Description& stored, SceneNode& node);
  void read_style(UnitReader& unit, const stored::Style& stored, SceneNode& node);
  void check_place(const SceneNode& node) const;

  const Resolve resolve_;
  const Warn warn_;
  const FormerDefaults defaults_;
  /// Of nodes that have none; null unless a default has changed.
  std::shared_ptr<const NodeStyle> plain_style_;
  SceneVersion draft_;
  VersionPtr version_ = std::make_shared<const SceneVersion>();
  NodeIndex index_;
  /// The vertices and scalars of nodes whose mesh is lost, which later ones are relative to.
  std::map<Slot, std::array<Array<float>, 2>> meshless_;
};

/// Calls `visit` with each entry of a list of slots, which must go up and stay below `limit`.
template <class T, class Visit>
void each_slot(UnitReader& unit, const Tables<T>* entries, std::size_t limit, Visit visit) {
  Slot next = 0;
  unit.each(entries, [&](const T& entry) {
    require(entry.slot() >= next && entry.slot() < limit, "slots are out of order or range");
    next = entry.slot() + 1;
    visit(entry);
  });
}

}  // namespace oriel::recording
