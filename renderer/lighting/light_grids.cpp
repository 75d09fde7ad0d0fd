#include "renderer/lighting/light_grids.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <utility>

#include "renderer/geometry/cells.hpp"

namespace oriel {
namespace {

/// So few lights are quicker to try than to look up.
constexpr std::size_t kFewLights = 4;
/// The grid of those, and of lights without an end.
constexpr int kEverywhere = std::numeric_limits<int>::max();
/// In cells, for the device's rounding.
constexpr double kCellMargin = 0.05;

glm::dvec3 reach_along_axes(const LightVolume& volume) {
  return glm::min(volume.half_box, volume.reach);
}

/// Lights whose reaches are within a factor of four.
class GridBuilder {
 public:
  GridBuilder(std::span<const LightVolume> volumes, const std::vector<std::uint32_t>& members,
              double cell_reaches, bool everywhere) {
    if (everywhere) {
      for (const std::uint32_t number : members) entries_.emplace_back(0, number);
      return;
    }
    low_ = glm::dvec3(std::numeric_limits<double>::max());
    glm::dvec3 high = -low_;
    for (const std::uint32_t number : members) {
      const LightVolume& volume = volumes[number];
      low_ = glm::min(low_, volume.position - reach_along_axes(volume));
      high = glm::max(high, volume.position + reach_along_axes(volume));
      side_ += cell_reaches * volume.reach / static_cast<double>(members.size());
    }
    // A float must tell the cells apart.
    side_ = std::max({side_, 1e-5 * glm::distance(low_, high), 1e-4});
    low_ -= kCellMargin * side_;
    count_ = kept_ = glm::ivec3((high - low_) / side_ + kCellMargin) + 1;
    while (1.0 * kept_.x * kept_.y * kept_.z > 32.0 * static_cast<double>(members.size())) {
      int& longest = *std::max_element(&kept_.x, &kept_.x + 3);
      longest = (longest + 1) / 2;
    }
    last_listed_.assign(cells(), ~0U);
    for (const std::uint32_t number : members) add(volumes[number], number);
  }

  /// Appends its cells and lists, and gives its record.
  glsl::LightGrid append_to(LightingTexels& table, int world) const {
    const std::size_t first_cell = table.size();
    auto word = static_cast<std::uint32_t>(4 * (first_cell + cells()));
    table.resize(first_cell + cells() + (entries_.size() + 3) / 4, glm::uvec4(0));
    for (const auto& [cell, number] : entries_) ++table[first_cell + cell].y;
    for (glm::uvec4& list : std::span(table).subspan(first_cell, cells())) {
      list.x = word;
      word += std::exchange(list.y, word);
    }
    for (const auto& [cell, number] : entries_) {
      const std::uint32_t place = table[first_cell + cell].y++;
      table[place / 4][static_cast<int>(place % 4)] = number;
    }
    const CellAndOffset corner(low_);
    return {.world = world,
            .first_cell = static_cast<int>(first_cell),
            .cells_a_metre = side_ > 0 ? static_cast<float>(1 / side_) : 0,
            .cell = corner.cell,
            .offset = corner.offset,
            .count = count_,
            .kept = kept_};
  }

 private:
  std::size_t cells() const { return static_cast<std::size_t>(kept_.x) * kept_.y * kept_.z; }

  void add(const LightVolume& volume, std::uint32_t number) {
    const glm::dvec3 center = (volume.position - low_) / side_;
    const double reach = volume.reach / side_ + kCellMargin;
    const double cosine = std::cos(volume.angle);
    const double sine = std::sin(volume.angle);
    const auto touches = [&](const glm::dvec3& to_cell) {
      const glm::dvec3 gap = glm::max(glm::abs(to_cell) - 0.5, 0.0);
      if (glm::dot(gap, gap) > reach * reach) return false;
      if (volume.angle >= std::numbers::pi) return true;
      // The distance from the cone's side, against the sphere around the cell.
      const double along = glm::dot(to_cell, volume.direction);
      const double across = glm::length(to_cell - along * volume.direction);
      return across * cosine - along * sine <= std::numbers::sqrt3 / 2 + kCellMargin;
    };
    const glm::dvec3 half = reach_along_axes(volume) / side_ + kCellMargin;
    const glm::ivec3 first = glm::max(glm::ivec3(center - half), 0);
    const glm::ivec3 last = glm::min(glm::ivec3(center + half), count_ - 1);
    for (int z = first.z; z <= last.z; ++z) {
      for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
          if (!touches(glm::dvec3(x, y, z) + 0.5 - center)) continue;
          const int cell = (z % kept_.z * kept_.y + y % kept_.y) * kept_.x + x % kept_.x;
          if (std::exchange(last_listed_[cell], number) != number) {
            entries_.emplace_back(cell, number);
          }
        }
      }
    }
  }

  glm::dvec3 low_{0};
  /// Of a cell; 0 for one that holds everything.
  double side_ = 0;
  glm::ivec3 count_{1};
  glm::ivec3 kept_{1};
  /// Cells and lights.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> entries_;
  /// For each cell, since a light may wrap around into it twice.
  std::vector<std::uint32_t> last_listed_;
};

}  // namespace

void append_light_grids(std::span<const LightVolume> volumes, double cell_reaches,
                        LightingTexels& table) {
  // By world, and then by the logarithm of their reach.
  std::map<std::pair<int, int>, std::vector<std::uint32_t>> classes;
  for (std::uint32_t number = 0; number < volumes.size(); ++number) {
    const LightVolume& volume = volumes[number];
    const bool few =
        std::ranges::equal_range(volumes, volume.world, {}, &LightVolume::world).size() <=
        kFewLights;
    const bool endless = few || !std::isfinite(volume.reach);
    const int size = endless ? kEverywhere : std::ilogb(std::max(volume.reach, 1e-4)) >> 1;
    classes[{volume.world, size}].push_back(number);
  }

  std::size_t record = table.size();
  table[0] = {record, 0, classes.size(), 0};
  table.resize(record + classes.size() * glsl::kGridTexels);
  for (const auto& [key, members] : classes) {
    const GridBuilder builder(volumes, members, cell_reaches, key.second == kEverywhere);
    write_record(table, record, builder.append_to(table, key.first));
    record += glsl::kGridTexels;
    if (key.first < 0) ++table[0].y;
  }
}

}  // namespace oriel
