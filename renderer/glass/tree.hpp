#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "protocol/bounds.hpp"
#include "renderer/glass/records.hpp"

namespace oriel {

/// A hierarchy of boxes, as shaders/glass/records.glsl lays it out: its nodes, and then its items.
class Tree {
 public:
  Tree() = default;
  /// Splits by surface area (MacDonald and Booth 1990). There is at least one box.
  Tree(std::span<const FloatBounds> boxes, std::uint32_t most_leaf_items,
       std::uint32_t item_texels);

  /// Keeps its shape, around the same items in new places.
  void refit(std::span<const FloatBounds> boxes);
  /// Whether items have moved so far from their neighbours that a new tree would repay its cost.
  bool is_worn() const { return cost_ > 2 * first_cost_; }

  const FloatBounds& bounds() const { return bounds_; }
  std::size_t node_count() const { return nodes_.size(); }

  /// Appends it to `texels`. `write_item(index, first_texel)` fills in each item.
  template <class WriteItem>
  void append_to(std::vector<glm::uvec4>& texels, WriteItem write_item) const {
    const auto* first = reinterpret_cast<const glm::uvec4*>(nodes_.data());
    texels.insert(texels.end(), first, first + first_item());
    std::size_t place = texels.size();
    texels.resize(place + order_.size() * item_texels_);
    for (const std::uint32_t index : order_) {
      write_item(index, &texels[place]);
      place += item_texels_;
    }
  }

 private:
  struct Child {
    glm::vec3 low{0};
    std::uint32_t reference = glsl::kNoChild;
    glm::vec3 high{0};
    std::uint32_t unused = 0;
  };
  using Node = std::array<Child, 2>;

  std::size_t first_item() const { return nodes_.size() * glsl::kNodeTexels; }
  std::uint32_t add_node(std::span<const FloatBounds> boxes, std::span<std::uint32_t> items,
                         int depth);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> order_;
  std::uint32_t most_leaf_items_ = 1;
  std::uint32_t item_texels_ = 1;
  FloatBounds bounds_;
  /// The sum of the widths of its boxes, now and when it was built. Areas would heed only a floor.
  double cost_ = 0;
  double first_cost_ = 0;
};

}  // namespace oriel
