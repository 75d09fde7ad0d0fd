// The requests that read a whole version, which may take long. Any thread may answer them.
#pragma once

#include "protocol/json.hpp"
#include "server/web/node_tree.hpp"

namespace oriel::server::web {

/// Gives the keys of the result, or throws.
using Inspection = Json (*)(const Json& request, const SceneVersion& version, const NodeTree& tree);

/// Null if that type of request is not one of these.
Inspection inspection_for(std::string_view type);

}  // namespace oriel::server::web
