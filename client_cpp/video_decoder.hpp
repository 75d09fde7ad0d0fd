#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "protocol/camera.hpp"

namespace oriel::inline client {

/// Whether this build can decode H.264.
bool decodes_h264();

/// One view's H.264 stream, which must be given every frame, in order. It allocates nothing until
/// the first. One thread at a time may use it.
class VideoDecoder {
 public:
  /// Writes the top left `size` pixels as RGB, unless `rgb` is empty. Throws `malformed`.
  void decode(std::span<const std::byte> frame, ImageSize size, std::span<std::byte> rgb);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace oriel::inline client
