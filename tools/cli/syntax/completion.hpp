#pragma once

#include <iosfwd>

#include "tools/cli/syntax/syntax.hpp"

namespace oriel::cli {

/// `oriel --complete`, which the scripts in tools/install/completion run. Reads a command line up
/// to the cursor, and prints what its last word may become. Nothing printed means a file's name.
void print_completions(const CLI::App& app, std::istream& input);

}  // namespace oriel::cli
