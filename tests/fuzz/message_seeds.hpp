#pragma once

#include "protocol/messages.hpp"
#include "tests/fuzz/target.hpp"

namespace oriel::fuzz {

/// Valid messages: steps of several producers with their uploads, or else a replica's transitions,
/// and then a few of the other kinds. Each step's `merged` counts the logins before its own.
std::vector<Body> random_session(const RandomEdits& random);

}  // namespace oriel::fuzz
