#pragma once

#include <cstdint>

namespace oriel {

/// How a view's frame was made, for its decoder and for diagnostics.
struct StreamInfo {
  /// The number of the last change to the view that the frame shows.
  std::uint64_t input = 0;
  /// It can be decoded without the frames before it.
  bool key = false;
  /// It is an adaptive view's finished picture: none follows until something changes.
  bool refined = false;
  /// It lacks something that the daemon is still preparing, and another frame will follow.
  bool provisional = false;
  /// The views that it was drawn for.
  std::uint32_t viewers = 0;
  /// The device's time and the encoder's.
  float render_ms = 0;
  float encode_ms = 0;
  /// Of the connection, without any queue.
  float round_trip_ms = 0;
  /// Bits a second that the link is believed to take; 0 unless the view is adaptive.
  float bit_rate = 0;
};

}  // namespace oriel
