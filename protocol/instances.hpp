#pragma once

#include <cstdint>

#include "protocol/array.hpp"

namespace oriel {

inline constexpr std::int32_t kEveryWorld = -1;

/// A node's instances. Each array has a row for every instance, one row for all, or none for the
/// default. Every number but a scalar is finite.
struct Instances {
  Array<float> xyz;            ///< positions that were given as float32; default 0
  Array<double> xyz64;         ///< or as float64: at most one of the two is filled
  Array<float> xyzw;           ///< rotations, of any length but zero; default none
  Array<float> scales;         ///< x, y, z; negative mirrors and zero hides; default 1
  Array<float> colors;         ///< linear r, g, b, a, which multiply the material's
  Array<std::int32_t> worlds;  ///< default `kEveryWorld`
  Array<float> scalars;        ///< through the colour map, they replace r, g and b
};

}  // namespace oriel
