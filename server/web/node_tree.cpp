#include "server/web/node_tree.hpp"

#include <algorithm>

namespace oriel::server::web {

std::span<const Slot> NodeTree::all(const SceneVersion& version) const {
  std::call_once(built_, [&] {
    by_age_.clear();
    version.nodes.for_each([&](Slot slot, const SceneNode&) { by_age_.push_back(slot); });
    std::ranges::stable_sort(by_age_, {}, [&](Slot at) { return version.nodes.get(at)->serial; });
    by_parent_ = by_age_;
    std::ranges::stable_sort(by_parent_, {},
                             [&](Slot at) { return version.nodes.get(at)->parent; });
  });
  return by_age_;
}

std::span<const Slot> NodeTree::children(const SceneVersion& version, Slot parent) const {
  all(version);
  const auto found = std::ranges::equal_range(
      by_parent_, parent, {}, [&](Slot at) { return version.nodes.get(at)->parent; });
  return {found.begin(), found.end()};
}

}  // namespace oriel::server::web
