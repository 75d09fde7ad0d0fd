#pragma once

#include <vector>

#include "client_cpp/frame.hpp"
#include "protocol/messages.hpp"

namespace oriel::inline client {

/// Whether `decode_frames` has any work to do on pixels.
bool is_compressed(const Frames& frames);

/// A frame for each camera. Raw images are shared, not copied.
std::vector<Frame> decode_frames(const Frames& frames);

}  // namespace oriel::inline client
