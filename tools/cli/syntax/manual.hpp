#pragma once

#include <string>

#include "tools/cli/syntax/syntax.hpp"

namespace oriel::cli {

/// `oriel --manual`: the help of every command as one manual page, in roff with the man macros.
std::string manual_page(const CLI::App& app);

}  // namespace oriel::cli
