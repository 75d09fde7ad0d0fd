#pragma once

#include <vector>

#include "client_cpp/povray/script.hpp"

namespace oriel::povray {

/// Writes each instance of these nodes that is in the world.
void write_objects(Script& script, const SceneVersion& version,
                   const std::vector<const SceneNode*>& nodes, std::uint32_t world);

}  // namespace oriel::povray
