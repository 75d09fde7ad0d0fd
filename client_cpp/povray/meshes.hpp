#pragma once

#include <functional>
#include <optional>
#include <string>

#include "client_cpp/povray/script.hpp"

namespace oriel::povray {

/// The texture at one vertex of one face.
using CornerTexture = std::function<std::string(std::size_t face, std::uint32_t vertex)>;

/// Declares a node's mesh, as it is shaped now, and gives its name. Without `textures` it takes
/// its object's.
std::string declare_mesh(Script& script, const SceneNode& node, std::optional<int> uv_set,
                         const CornerTexture& textures);

}  // namespace oriel::povray
