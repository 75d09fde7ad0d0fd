#pragma once

#include "protocol/messages.hpp"

namespace oriel::server {

/// Replaces a frame's raw images by compressed ones, as `Encoding` describes. For any thread.
void compress(CameraFrame& frame, const Picture& picture, bool alpha);

}  // namespace oriel::server
