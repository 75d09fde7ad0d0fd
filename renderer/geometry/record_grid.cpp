#include "renderer/geometry/record_grid.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "renderer/geometry/extent.hpp"

namespace oriel {
namespace {

constexpr std::size_t kRecordsInCell = 128;

/// The number of each record's cell, among about as many near-cubes as `cells`, which it corrects.
std::vector<std::uint32_t> cell_numbers(std::span<const glsl::Instance> records,
                                        std::size_t& cells) {
  glm::dvec3 low(Extent::kFar);
  glm::dvec3 high(-Extent::kFar);
  for (const glsl::Instance& record : records) {
    low = glm::min(low, center_of(record));
    high = glm::max(high, center_of(record));
  }
  glm::dvec3 side = high - low;
  glm::dvec3 counts(1);
  cells = std::bit_floor(std::max<std::size_t>(cells, 1));
  for (std::size_t made = 1; made < cells; made *= 2) {
    const int wider = side.x > side.y ? 0 : 1;
    const int axis = side[wider] > side.z ? wider : 2;
    side[axis] /= 2;
    counts[axis] *= 2;
  }
  std::vector<std::uint32_t> numbers;
  numbers.reserve(records.size());
  for (const glsl::Instance& record : records) {
    const glm::dvec3 place = (center_of(record) - low) / side;
    std::uint32_t number = 0;
    for (int axis = 0; axis < 3; ++axis) {
      // A flat axis gives 0 over 0.
      const double along = place[axis] > 0 ? std::min(place[axis], counts[axis] - 1) : 0;
      number = static_cast<std::uint32_t>(number * counts[axis] + along);
    }
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

RecordGrid::RecordGrid(std::span<const glsl::Instance> records, std::uint32_t first)
    : first_(first), members_(records.size()) {
  std::size_t count = records.size() / kRecordsInCell;
  const std::vector<std::uint32_t> numbers = cell_numbers(records, count);
  std::vector<Extent> extents(count);
  std::vector<std::uint32_t> ends(count);
  for (std::size_t i = 0; i < records.size(); ++i) {
    ++ends[numbers[i]];
    if (records[i].radius > 0) extents[numbers[i]].enclose(records[i]);
  }
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), 0U);
  for (std::uint32_t i = 0; i < records.size(); ++i) members_[ends[numbers[i]]++] = i;
  for (std::size_t cell = 0; cell < count; ++cell) {
    const Extent& extent = extents[cell];
    if (extent.low.x > extent.high.x) continue;
    cells_.push_back({(extent.low + extent.high) / 2.0, glm::distance(extent.low, extent.high) / 2,
                      cell == 0 ? 0 : ends[cell - 1], ends[cell]});
  }
}

bool RecordGrid::find(const glsl::View& view, std::vector<std::uint32_t>& found) const {
  glsl::ViewMath math{view};
  const glm::dvec3 eye = eye_of(view);
  std::vector<const Cell*> touched;
  std::size_t total = 0;
  for (const Cell& cell : cells_) {
    const glm::dvec3 center = cell.center - eye;
    // The margin is for rounding to floats, here and where each record is tested.
    const double radius =
        cell.radius + 1e-5 * (cell.radius + glm::length(center) + glsl::kCellSize);
    if (radius < 1e30 && !math.in_view(center, static_cast<float>(radius))) continue;
    touched.push_back(&cell);
    total += cell.end - cell.begin;
  }
  if (2 * total > members_.size()) return false;

  // A bit for each record sorts them in linear time.
  std::vector<std::uint64_t> bits(members_.size() / 64 + 1);
  for (const Cell* cell : touched) {
    for (std::uint32_t i = cell->begin; i < cell->end; ++i) {
      bits[members_[i] / 64] |= std::uint64_t{1} << members_[i] % 64;
    }
  }
  found.clear();
  for (std::uint32_t word = 0; word < bits.size(); ++word) {
    for (std::uint64_t left = bits[word]; left != 0; left &= left - 1) {
      found.push_back(first_ + 64 * word + std::countr_zero(left));
    }
  }
  return true;
}

}  // namespace oriel
