#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/scene_version.hpp"

namespace oriel {

// The texts of a node of labels lie in one array, with a zero byte after each.

/// Throws if one holds a zero byte.
Array<char> pack_texts(std::span<const std::string> texts);
std::vector<std::string_view> unpack_texts(const Array<char>& packed);

/// Throws unless the node's annotation suits its shape, and its texts its annotation and count.
/// `new_texts` also checks their characters.
void check_annotation(const SceneNode& node, bool new_texts);

}  // namespace oriel
