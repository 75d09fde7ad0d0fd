// The commands that run the window's program, which lies beside this one.
#pragma once

#include <string>

#include "server/server.hpp"

namespace oriel::cli {

/// Replaces this process.
void view(const std::string& address);

/// Opens the window first, so that nothing has started if there is no display. Closing the window
/// stops the daemon.
void serve_with_window(ServeOptions options);

}  // namespace oriel::cli
