// Roughly the memory that queued edits and requests keep alive, by which the queue is limited.
#pragma once

#include <cstddef>

#include "protocol/picture.hpp"
#include "protocol/step.hpp"

namespace oriel::inline client {

/// What a step, an edit or a request holds beside its arrays.
inline constexpr std::size_t kOverheadBytes = 1024;

/// Never 0.
std::size_t bytes_of(const Edit& edit);
std::size_t bytes_of(const Picture& picture);
/// A node's poses, colours and vertices, which cannot be spread over several messages.
std::size_t array_bytes_of(const Edit& edit);

}  // namespace oriel::inline client
