#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace oriel {

inline constexpr std::uint16_t kDefaultPort = 7411;

/// `oriel://HOST:PORT/SCENE?token=T`, with percent-escapes undone.
struct Address {
  /// A name or a number; IPv6 without its brackets.
  std::string host = "127.0.0.1";
  std::uint16_t port = kDefaultPort;
  std::string scene = "default";
  /// Empty if the address has none.
  std::string token;

  bool operator==(const Address&) const = default;
};

/// The scheme, port, scene and token may each be left out. Throws `Error`, whose text never holds
/// the token.
Address parse_address(std::string_view text);

/// The whole address, token included: not for logs.
std::string to_string(const Address& address);

/// `HOST:PORT`, for messages and logs.
std::string host_and_port(const Address& address);

}  // namespace oriel
