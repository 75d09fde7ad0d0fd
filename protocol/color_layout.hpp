#pragma once

#include <cstddef>
#include <cstdint>

namespace oriel {

/// How the colour channel's bytes are arranged on their way from the device to an encoder. With
/// alpha, they are always `packed`.
enum class ColorLayout : std::uint8_t {
  packed,  ///< as `Channel` says
  rgbx,    ///< with a fourth byte that means nothing
  yuv420,  ///< see `YuvPlanes`
};

/// Y, then Cb and Cr at half the width and height, as in JPEG: BT.601's matrix, over the full
/// range. A picture's last row and column are repeated up to an even size.
struct YuvPlanes {
  /// Each row of each plane starts on a word.
  constexpr YuvPlanes(std::size_t width, std::size_t height)
      : stride((width + 7) / 8 * 8), rows((height + 1) / 2 * 2) {}

  constexpr std::size_t cb_offset() const { return stride * rows; }
  constexpr std::size_t cr_offset() const { return cb_offset() / 4 * 5; }
  constexpr std::size_t size() const { return cb_offset() / 2 * 3; }

  /// Of Y.
  std::size_t stride;
  std::size_t rows;
};

}  // namespace oriel
