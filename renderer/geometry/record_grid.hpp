#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "renderer/shared_glsl.hpp"

namespace oriel {

/// A long run of records sorted into cells, so that culling on the CPU can pass over most of them.
class RecordGrid {
 public:
  /// `first` is the number of the first of the records.
  RecordGrid(std::span<const glsl::Instance> records, std::uint32_t first);

  /// Lists, in rising order, the records of the cells that the view touches. If those are most of
  /// the run, it lists nothing and gives false.
  bool find(const glsl::View& view, std::vector<std::uint32_t>& found) const;

 private:
  struct Cell {
    /// Around its records' bounding spheres.
    glm::dvec3 center;
    double radius;
    std::uint32_t begin;
    std::uint32_t end;
  };

  std::uint32_t first_;
  /// Places in the run, cell by cell.
  std::vector<std::uint32_t> members_;
  std::vector<Cell> cells_;
};

}  // namespace oriel
