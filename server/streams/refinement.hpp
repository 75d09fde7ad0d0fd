#pragma once

#include <cstdint>
#include <optional>

#include "server/streams/adaptation.hpp"

namespace oriel::server {

/// One step from an adaptive view's moving frames to its finished picture.
struct Refinement {
  /// Seconds that the frame before it must have been on show.
  double delay = 0;
  Effort effort;
  std::uint32_t jpeg_quality = 0;
  bool last = true;
};

/// The step that follows `shown`, or else a moving frame. `change_gap` is the seconds between the
/// last two changes.
///
/// Nothing interrupts a draw, so a costly step waits until the user seems to have let go, behind a
/// cheaper one; and it takes no more samples and bytes than pass in a moment.
Refinement plan_refinement(const Adaptation& adaptation, const std::optional<Refinement>& shown,
                           double change_gap);

}  // namespace oriel::server
