#pragma once

#include <cstdint>
#include <limits>

namespace oriel {

/// One round of requests for resources. It rations what the next update uploads, so that a large
/// model reaches the device between other people's frames.
struct Intake {
  /// Bytes that may still be admitted. The resource that exceeds it is the last.
  std::int64_t allowance = std::numeric_limits<std::int64_t>::max();
  /// Tells rounds apart, so that a resource counts once.
  std::uint64_t round = 0;
  /// Of the resources that are not admitted.
  std::uint64_t awaited_bytes = 0;
  /// Some of those are prepared, and wait only for another round.
  bool deferred = false;
};

}  // namespace oriel
