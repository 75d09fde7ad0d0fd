// A scene file's points, lines, arrows and height maps. These throw as the nodes' functions do.
#pragma once

#include <span>
#include <string_view>

#include "protocol/json.hpp"
#include "protocol/step.hpp"

namespace oriel::scene_file {

/// Completes a new node, which has what every shape takes. `keys` are its shape's own, in the order
/// of docs/scene-files.md.
void read_visual(Form form, std::span<const std::string_view> keys, const Json& node, AddNode& add);

/// Refuses the keys that would undo what a shape's own arrays decide.
void check_visual_keys(Form form, const Json& node);

}  // namespace oriel::scene_file
