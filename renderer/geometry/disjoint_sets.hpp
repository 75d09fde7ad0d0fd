#pragma once

#include <cstdint>
#include <numeric>
#include <vector>

namespace oriel {

/// Sets of the numbers below a count, each of which starts alone. A set is known by one member, its
/// root.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  /// Halves the path as it goes.
  std::uint32_t root_of(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// Joins the sets of two members, under the root with the lesser `rank(root)`, or in a tie `a`'s.
  template <class Rank>
  void join(std::uint32_t a, std::uint32_t b, Rank rank) {
    a = root_of(a);
    b = root_of(b);
    if (rank(b) < rank(a)) {
      parents_[a] = b;
    } else {
      parents_[b] = a;
    }
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace oriel
