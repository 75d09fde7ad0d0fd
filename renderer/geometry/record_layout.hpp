#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "protocol/slot_table.hpp"

namespace oriel {

/// Where each node's records lie in the instance table.
///
/// They are always in the order of the nodes' ids, so that a tie in depth does not depend on how
/// the scene came to be. Gaps let most changes leave all other nodes where they are.
class RecordLayout {
 public:
  /// Orders nodes.
  using Key = std::pair<std::uint32_t, Slot>;

  /// The node has no place until `settle`. `may_grow` leaves room after it.
  void add(Key key, std::uint64_t records, bool may_grow);
  void remove(Key key);

  struct Placement {
    Slot slot;
    std::uint64_t first;
  };
  /// Places the nodes that were added, and any that must make way. Returns all those, in order.
  std::vector<Placement> settle();

  /// One past the last record.
  std::uint64_t end() const { return nodes_.empty() ? 0 : nodes_.rbegin()->second.end(); }

 private:
  struct Place {
    std::uint64_t records;
    bool may_grow;
    bool placed = false;
    std::uint64_t first = 0;

    std::uint64_t end() const { return first + records; }
  };

  std::map<Key, Place> nodes_;
  std::vector<Key> added_;
  std::uint64_t used_ = 0;
};

}  // namespace oriel
