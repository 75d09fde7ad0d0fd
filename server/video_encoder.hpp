#pragma once

#include <memory>

#include "protocol/array.hpp"
#include "protocol/camera.hpp"

namespace oriel::server {

/// Whether this build has H.264.
bool has_h264();

/// Whether it has, and for pictures of this size.
inline bool h264_takes(ImageSize size) {
  // The limits of level 5.2, in macroblocks.
  const std::uint32_t columns = (size[0] + 15) / 16;
  const std::uint32_t rows = (size[1] + 15) / 16;
  return has_h264() && size[0] >= 16 && size[1] >= 16 && columns <= 256 && rows <= 256 &&
         columns * rows <= 36864;
}

struct VideoOptions {
  /// H.264's QP: the step between coded values doubles with every 6.
  double quantizer = 26;
  /// Added to it in a key frame.
  double key_coarsening = 0;
  /// The frame must not depend on earlier ones.
  bool key = false;
  /// Slices are encoded side by side, on threads that all encoders share.
  bool parallel = false;
};

struct VideoFrame {
  /// One access unit, in Annex B form.
  Bytes bytes;
  bool key = false;
};

/// One H.264 stream, in which each frame can be shown as soon as it has arrived. It allocates
/// nothing until its first frame. One thread at a time may use it.
class VideoEncoder {
 public:
  /// `planes` are `YuvPlanes` of a size that `h264_takes`. A change of size or of `parallel`
  /// gives a key frame.
  VideoFrame encode(const Bytes& planes, ImageSize size, const VideoOptions& options);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace oriel::server
