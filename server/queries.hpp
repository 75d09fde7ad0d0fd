#pragma once

#include "protocol/messages.hpp"
#include "protocol/scene.hpp"

namespace oriel::server {

/// An id that nothing has gets an empty name. Throws if the answer would be too large.
Names names_in(const Scene& scene, const QueryNames& query);

/// Throws for an id that nothing has.
Location locate_in(const SceneVersion& version, const Locate& query);

}  // namespace oriel::server
