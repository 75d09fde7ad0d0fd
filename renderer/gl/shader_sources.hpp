#pragma once

#include <map>
#include <string_view>

namespace oriel::gl {

/// Every shader, by its path under shaders/, with its includes resolved. Made by shaders/embed.py.
extern const std::map<std::string_view, std::string_view> kShaderSources;

}  // namespace oriel::gl
