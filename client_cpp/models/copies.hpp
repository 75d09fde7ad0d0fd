#pragma once

#include <cstdint>

#include "client_cpp/models/asset.hpp"

namespace oriel::inline client {

/// The asset with `count` instances of each node, for a parent that has as many. A node that had
/// several instances of its own becomes a node for each of those, "NAME[0]" and so on, or, if that
/// is fewer, for each copy, "NAME@0".
Asset copies_of(Asset asset, std::uint32_t count);

}  // namespace oriel::inline client
