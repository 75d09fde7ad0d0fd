#pragma once

#include <functional>
#include <string>

namespace oriel {

struct ServeOptions {
  /// HOST:PORT on loopback; port 0 picks a free one. Empty means 127.0.0.1:7411, or a free port if
  /// that is busy.
  std::string listen;
  /// auto, gpu, cpu, an index or a UUID.
  std::string device = "auto";
  /// Where to write the daemon's addresses once it is ready; empty for nowhere.
  std::string address_file;
  /// Holds the edit token, and is made if missing. Empty means the user's own token file.
  std::string token_file;
  /// The folder in which each scene is recorded; empty for none.
  std::string record;
  /// A recording to serve as the default scene; empty for none.
  std::string replay;
  /// A daemon that belongs to the process that started it. It makes fresh tokens, cannot be
  /// discovered, prints the address file's JSON as one line on stdout before the device has
  /// started, logs only warnings, and stops when stdin ends.
  bool is_private = false;
  /// Is given the address with the edit token once the daemon listens. It must not wait for it.
  std::function<void(const std::string& address)> on_ready;
};

/// Runs a daemon until SIGTERM or SIGINT. Throws `Error` if it cannot start.
void serve(const ServeOptions& options);

}  // namespace oriel
