// Stands in for video_decoder.cpp in a build without H.264.
#include "client_cpp/video_decoder.hpp"
#include "protocol/error.hpp"

namespace oriel::inline client {

bool decodes_h264() { return false; }

void VideoDecoder::decode(std::span<const std::byte> /*frame*/, ImageSize /*size*/,
                          std::span<std::byte> /*rgb*/) {
  throw Error(ErrorCode::malformed, "color", "the daemon sent H.264, which was not asked for");
}

}  // namespace oriel::inline client
