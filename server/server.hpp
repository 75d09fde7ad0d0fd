#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace oriel {

/// `automatic` requires TLS of all but loopback's peers, and `on` of those too.
enum class TlsMode : std::uint8_t { automatic, on, off };

struct ServeOptions {
  /// HOST:PORT; port 0 picks a free one. Empty means 127.0.0.1:7411, or a free port if
  /// that is busy.
  std::string listen;
  /// auto, gpu, cpu, an index or a UUID.
  std::string device = "auto";
  /// Where to write the daemon's addresses once it is ready; empty for nowhere.
  std::string address_file;
  /// Holds the edit token, and is made if missing. Empty means the user's own token file.
  std::string token_file;
  TlsMode tls = TlsMode::automatic;
  /// PEM files. With no certificate the daemon makes one; with no key it is in the certificate's.
  std::string certificate;
  std::string key;
  /// More names by which browsers may reach the daemon without TLS.
  std::vector<std::string> allowed_hosts;
  /// The folder in which each scene is recorded; empty for none.
  std::string record;
  /// A recording to serve as the default scene; empty for none.
  std::string replay;
  /// The address of a daemon to be a replica of; empty for none. If it has no token, the token
  /// file's serves.
  std::string follow;
  /// Each is "NAME=VALUE"; see docs/limits.md.
  std::vector<std::string> limits;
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
