#pragma once

#include "client_cpp/options.hpp"
#include "client_cpp/shapes.hpp"
#include "protocol/step.hpp"

namespace oriel::inline client {

/// Completes a node that is about to be added: its scalars, and all that its visual decides.
void read_visual(AddNode& add, const Shape& shape, const NodeOptions& options);

}  // namespace oriel::inline client
