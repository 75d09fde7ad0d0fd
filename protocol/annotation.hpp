#pragma once

#include <cstdint>

namespace oriel {

/// What a node with no shape draws at each of its instances: over the finished picture or, as a
/// `decal`, with its material on the surfaces in a box.
enum class Annotation : std::uint8_t { none, labels, grid, decal };

}  // namespace oriel
