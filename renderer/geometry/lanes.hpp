#pragma once

#include <array>
#include <cstdint>

namespace oriel {

/// Four numbers that one instruction works on. A comparison gives -1 where it holds, and else 0.
using Four = float __attribute__((vector_size(16)));
using FourInts = std::int32_t __attribute__((vector_size(16)));

/// The bits that any lane has.
inline std::int32_t joined(FourInts bits) {
  bits |= __builtin_shufflevector(bits, bits, 2, 3, 0, 1);
  return bits[0] | bits[1];
}

using FourByFour = std::array<Four, 4>;

inline FourByFour transposed(const FourByFour& rows) {
  const Four a = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
  const Four b = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
  const Four c = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
  const Four d = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
  return {__builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
          __builtin_shufflevector(c, d, 0, 1, 4, 5), __builtin_shufflevector(c, d, 2, 3, 6, 7)};
}

}  // namespace oriel
