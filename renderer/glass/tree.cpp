#include "renderer/glass/tree.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "protocol/checks.hpp"

namespace oriel {
namespace {

constexpr int kTreeBins = 12;

double box_area(const FloatBounds& box) {
  const glm::dvec3 side = glm::dvec3(box.high) - glm::dvec3(box.low);
  return box.empty() ? 0 : side.x * side.y + side.y * side.z + side.z * side.x;
}

/// Bins along one axis of the items' centres.
struct TreeBinning {
  int axis = 0;
  float low = 0;
  float scale = 0;

  int bin_of(const FloatBounds& box) const {
    const float place = (box.low[axis] / 2 + box.high[axis] / 2 - low) * scale;
    return std::clamp(static_cast<int>(place), 0, kTreeBins - 1);
  }
};

struct TreeSplit {
  TreeBinning binning;
  /// The first bin of the second part, or 0 for no split.
  int bin = 0;
  double cost = std::numeric_limits<double>::max();
};

void try_splits(std::span<const FloatBounds> boxes, std::span<const std::uint32_t> items,
                const TreeBinning& binning, TreeSplit& best) {
  std::array<FloatBounds, kTreeBins> bins;
  std::array<double, kTreeBins> counts{};
  for (const std::uint32_t item : items) {
    const int bin = binning.bin_of(boxes[item]);
    bins[bin].add(boxes[item]);
    ++counts[bin];
  }
  std::array<double, kTreeBins> costs_after{};
  FloatBounds box;
  double count = 0;
  for (int bin = kTreeBins - 1; bin > 0; --bin) {
    box.add(bins[bin]);
    costs_after[bin] = box_area(box) * (count += counts[bin]);
  }
  box = {};
  count = 0;
  for (int bin = 1; bin < kTreeBins; ++bin) {
    box.add(bins[bin - 1]);
    const double cost = box_area(box) * (count += counts[bin - 1]) + costs_after[bin];
    const bool divides = count > 0 && count < static_cast<double>(items.size());
    if (divides && cost < best.cost) best = {binning, bin, cost};
  }
}

/// Reorders the items into two parts, and gives the size of the first.
std::size_t divide_items(std::span<const FloatBounds> boxes, std::span<std::uint32_t> items,
                         bool evenly) {
  FloatBounds centres;
  for (const std::uint32_t item : items) centres.add_point(boxes[item].centre());
  const glm::vec3 extent = centres.high - centres.low;
  TreeSplit best;
  for (int axis = 0; axis < 3 && !evenly; ++axis) {
    if (!std::isnormal(kTreeBins / extent[axis])) continue;
    try_splits(boxes, items, {axis, centres.low[axis], kTreeBins / extent[axis]}, best);
  }
  if (best.bin > 0) {
    return std::partition(
               items.begin(), items.end(),
               [&](std::uint32_t item) { return best.binning.bin_of(boxes[item]) < best.bin; }) -
           items.begin();
  }
  const int wider = extent.x > extent.y ? 0 : 1;
  const int axis = extent[wider] > extent.z ? wider : 2;
  std::ranges::nth_element(items, items.begin() + std::ssize(items) / 2, {},
                           [&](std::uint32_t item) { return boxes[item].centre()[axis]; });
  return items.size() / 2;
}

}  // namespace

Tree::Tree(std::span<const FloatBounds> boxes, std::uint32_t most_leaf_items,
           std::uint32_t item_texels)
    : order_(boxes.size()), most_leaf_items_(most_leaf_items), item_texels_(item_texels) {
  check_limit(boxes.size(), glsl::kPlaceMask / (glsl::kNodeTexels + item_texels),
              "bodies in a world with glass", "");
  std::iota(order_.begin(), order_.end(), 0);
  add_node(boxes, order_, 1);
  for (Node& node : nodes_) {
    for (Child& child : node) {
      const bool leaf = child.reference > glsl::kPlaceMask && child.reference != glsl::kNoChild;
      if (leaf) child.reference += first_item();
    }
  }
  refit(boxes);
  first_cost_ = cost_;
}

std::uint32_t Tree::add_node(std::span<const FloatBounds> boxes, std::span<std::uint32_t> items,
                             int depth) {
  const std::size_t number = nodes_.size();
  nodes_.emplace_back();
  const bool deep = depth + static_cast<int>(std::bit_width(items.size())) >= glsl::kTreeDepth;
  const std::size_t first_size = items.size() > 1 ? divide_items(boxes, items, deep) : 1;
  for (std::size_t side = 0;
       const auto part : {items.first(first_size), items.subspan(first_size)}) {
    if (part.empty()) break;
    const std::uint32_t reference =
        part.size() > most_leaf_items_
            ? add_node(boxes, part, depth + 1)
            : part.size() << glsl::kCountShift | (part.data() - order_.data()) * item_texels_;
    nodes_[number][side++].reference = reference;
  }
  return number * glsl::kNodeTexels;
}

void Tree::refit(std::span<const FloatBounds> boxes) {
  const auto box_of = [](const Node& node) {
    FloatBounds box{node[0].low, node[0].high};
    box.add({node[1].low, node[1].high});
    return box;
  };
  cost_ = 0;
  // Children come after their parents.
  for (std::size_t number = nodes_.size(); number-- > 0;) {
    FloatBounds box;
    for (Child& child : nodes_[number]) {
      const std::uint32_t place = child.reference & glsl::kPlaceMask;
      if (child.reference == place) {
        box = box_of(nodes_[place / glsl::kNodeTexels]);
      } else if (child.reference != glsl::kNoChild) {
        box = {};
        const std::size_t first = (place - first_item()) / item_texels_;
        for (std::size_t i = 0; i < child.reference >> glsl::kCountShift; ++i) {
          box.add(boxes[order_[first + i]]);
        }
      }
      child.low = box.low;
      child.high = box.high;
      cost_ += box.radius();
    }
  }
  bounds_ = box_of(nodes_.front());
}

}  // namespace oriel
