#include "renderer/geometry/record_layout.hpp"

#include <algorithm>

namespace oriel {

void RecordLayout::add(Key key, std::uint64_t records, bool may_grow) {
  nodes_.emplace(key, Place{records, may_grow});
  added_.push_back(key);
  used_ += records;
}

void RecordLayout::remove(Key key) { used_ -= nodes_.extract(key).mapped().records; }

std::vector<RecordLayout::Placement> RecordLayout::settle() {
  constexpr std::uint64_t kLeastWaste = 4096;
  if (!nodes_.empty() && end() > 2 * used_ + kLeastWaste) {
    for (auto& [key, place] : nodes_) place.placed = false;
    added_ = {nodes_.begin()->first};
  }

  std::sort(added_.begin(), added_.end());
  std::vector<Placement> placements;
  for (const Key& key : std::exchange(added_, {})) {
    auto node = nodes_.find(key);
    std::uint64_t next = node == nodes_.begin() ? 0 : std::prev(node)->second.end();
    std::uint64_t room = 0;
    for (; node != nodes_.end(); ++node) {
      Place& place = node->second;
      if (place.placed && place.first >= next) break;
      // Moving a node costs all its records, so it moves far enough to be left alone for a while.
      place.first = next + std::max(room, place.placed ? place.records / 8 : 0);
      place.placed = true;
      next = place.end();
      room = place.may_grow ? place.records / 2 : 0;
      placements.push_back({node->first.second, place.first});
    }
  }
  return placements;
}

}  // namespace oriel
