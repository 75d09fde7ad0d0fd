#pragma once

#include <cstdint>

namespace oriel {

/// What a node with no shape draws over the finished picture, at each of its instances.
enum class Annotation : std::uint8_t { none, labels, grid };

}  // namespace oriel
