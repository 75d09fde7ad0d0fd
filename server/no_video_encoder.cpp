// Stands in for video_encoder.cpp in a build without H.264.
#include "protocol/error.hpp"
#include "server/video_encoder.hpp"

namespace oriel::server {

bool has_h264() { return false; }

VideoFrame VideoEncoder::encode(const Bytes& /*planes*/, ImageSize /*size*/,
                                const VideoOptions& /*options*/) {
  throw Error(ErrorCode::internal, "h264", "this daemon was built without it");
}

}  // namespace oriel::server
