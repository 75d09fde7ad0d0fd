#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/tls.hpp"

namespace oriel {
struct ServeOptions;
}

namespace oriel::server {

/// How the daemon's port may be reached.
struct Gate {
  /// Loads the certificate, or makes one, if the options call for TLS there. Throws `Error`.
  static Gate make(const ServeOptions& options, bool on_loopback);

  bool admits_plain(bool from_loopback) const {
    return !tls || (from_loopback && plain_from_loopback);
  }
  /// Whether a Host header, in lower case, has a name that no stranger's web site can have.
  bool knows_host(std::string_view header) const;

  std::optional<TlsIdentity> tls;
  bool plain_from_loopback = true;
  /// Beside those that are always known.
  std::vector<std::string> host_names;
  /// By which other machines reach the daemon, with no token; empty on loopback.
  std::string public_address;
};

std::string this_host();

}  // namespace oriel::server
