// Roughly the memory that queued edits and requests keep alive, by which the queue is limited.
#pragma once

#include <cstddef>
#include <cstdint>

#include "protocol/picture.hpp"
#include "protocol/step.hpp"

namespace oriel::inline client {

/// What a step, an edit or a request holds beside its arrays.
inline constexpr std::size_t kOverheadBytes = 1024;

/// Never 0.
std::size_t bytes_of(const Edit& edit);
std::size_t bytes_of(const Picture& picture);
/// Of the frames that will answer a capture.
std::uint64_t pixel_bytes_of(const Picture& picture);

}  // namespace oriel::inline client
