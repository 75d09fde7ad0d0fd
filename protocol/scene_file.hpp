#pragma once

#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "protocol/step.hpp"

namespace oriel {

struct Json;

/// Gives `read` the value in a file's text. A `JsonError` becomes an `Error` at "FILE:LINE:COLUMN".
void read_json_text(std::string_view text, std::string_view file,
                    const std::function<void(const Json&)>& read);

/// The steps of a JSON scene, at least one; see docs/scene-files.md. Their meshes and textures are
/// whole, and they are known to apply, in order, to an empty scene. An error's path is
/// "FILE:LINE:COLUMN", where `file` is the name to use.
std::vector<Step> parse_scene_file(std::string_view text, std::string_view file);

std::vector<Step> read_scene_file(const std::filesystem::path& path);

}  // namespace oriel
