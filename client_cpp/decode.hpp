#pragma once

#include <vector>

#include "client_cpp/frame.hpp"
#include "client_cpp/video_decoder.hpp"
#include "protocol/messages.hpp"

namespace oriel::inline client {

/// Whether `decode_frames` has any work to do on pixels.
bool is_compressed(const Frames& frames);

/// A frame for each camera. Raw images are shared, not copied. A view needs its `video`.
std::vector<Frame> decode_frames(const Frames& frames, VideoDecoder* video = nullptr);

/// A view's frame's H.264 image, or null.
const Image* video_of(const Frames& frames);

}  // namespace oriel::inline client
