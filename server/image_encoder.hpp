#pragma once

#include "protocol/color_layout.hpp"
#include "protocol/messages.hpp"
#include "server/video_encoder.hpp"

namespace oriel::server {

/// Past this quality a JPEG keeps its colour's full resolution, since halving that would be the
/// largest error left.
inline constexpr std::uint32_t kBestHalvedQuality = 90;

struct Compression {
  /// Not `raw`.
  Encoding encoding = Encoding::zstd;
  std::uint32_t jpeg_quality = 85;
  /// Of the colour channel, as it was drawn.
  bool alpha = false;
  ColorLayout layout = ColorLayout::packed;
  /// These two are for `h264`.
  VideoEncoder* video = nullptr;
  VideoOptions video_options;
};

/// Replaces a frame's raw images by compressed ones, as `Encoding` describes. True if they can be
/// decoded without earlier frames. For any thread.
bool compress(CameraFrame& frame, const Compression& how);

}  // namespace oriel::server
