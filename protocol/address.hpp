#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace oriel {

inline constexpr std::uint16_t kDefaultPort = 7411;

/// In place of a fingerprint: any certificate for the host that the system's authorities vouch for.
inline constexpr std::string_view kByAuthority = "ca";

/// `oriel://HOST:PORT/SCENE?token=T&fingerprint=F`, with percent-escapes undone.
struct Address {
  /// A name or a number; IPv6 without its brackets.
  std::string host = "127.0.0.1";
  std::uint16_t port = kDefaultPort;
  std::string scene = "default";
  /// Empty if the address has none.
  std::string token;
  /// The SHA-256 of the daemon's certificate in lower-case hex, or `kByAuthority`. Empty for no
  /// TLS.
  std::string fingerprint;

  bool operator==(const Address&) const = default;
};

/// The scheme, port, scene and parameters may each be left out. Throws `Error`, whose text never
/// holds the token.
Address parse_address(std::string_view text);

/// The whole address, token included: not for logs.
std::string to_string(const Address& address);

/// The link that opens the scene in a browser. It holds the token too.
std::string viewer_url(const Address& address);

/// `HOST:PORT`, for messages and logs.
std::string host_and_port(const Address& address);

// For the parts of any URL.

/// What comes before and after the first `separator`.
std::pair<std::string_view, std::string_view> split(std::string_view text, char separator);
/// None if a % is not followed by two hexadecimal digits.
std::optional<std::string> percent_decoded(std::string_view text);
/// For the parts in which case does not count.
std::string case_folded(std::string_view text);
/// IPv4, or IPv6 without its brackets.
bool is_ip_address(const std::string& host);

}  // namespace oriel
