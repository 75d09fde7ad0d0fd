#include "protocol/address.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <tuple>
#include <utility>

#include "protocol/error.hpp"
#include "protocol/parsing.hpp"

namespace oriel {
namespace {

[[noreturn]] void refuse(std::string_view reason) {
  throw Error(ErrorCode::invalid_argument, "address",
              fmt::format("{}; the form is oriel://HOST:PORT/SCENE?token=T", reason));
}

bool is_unreserved(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
         std::string_view("-._~").find(letter) != std::string_view::npos;
}

std::string escape(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    result += is_unreserved(letter) ? std::string(1, letter)
                                    : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return result;
}

std::string unescape(std::string_view text) {
  std::optional<std::string> result = percent_decoded(text);
  if (!result) refuse("a % must be followed by two hexadecimal digits");
  return std::move(*result);
}

void parse_authority(std::string_view authority, Address& address) {
  auto [host, port] = split(authority, ':');
  if (authority.starts_with('[')) {
    if (authority.find(']') == std::string_view::npos) refuse("the [ of the host is not closed");
    std::tie(host, port) = split(authority.substr(1), ']');
    if (!port.empty() && !port.starts_with(':')) refuse("a colon must follow the ] of the host");
    port = split(port, ':').second;
  }
  if (host.empty()) refuse("the host is missing");
  if (!std::all_of(host.begin(), host.end(), [](char c) { return is_unreserved(c) || c == ':'; })) {
    refuse("the host is neither a name nor an IP address");
  }
  address.host = host;
  if (port.empty()) return;
  const auto number = parse_number<std::uint16_t>(port);
  if (!number) refuse("the port is not a number from 0 to 65535");
  address.port = *number;
}

/// Browsers and `openssl x509 -fingerprint` print capitals, and colons between the bytes.
std::string parse_fingerprint(std::string_view text) {
  constexpr std::size_t kDigits = 64;
  std::string digits = case_folded(unescape(text));
  std::erase(digits, ':');
  const bool is_hex = digits.find_first_not_of("0123456789abcdef") == std::string::npos;
  if (digits != kByAuthority && (!is_hex || digits.size() != kDigits)) {
    refuse("the fingerprint is neither 64 hexadecimal digits nor ca");
  }
  return digits;
}

void parse_query(std::string_view query, Address& address) {
  while (!query.empty()) {
    const auto [parameter, rest] = split(query, '&');
    const auto [name, value] = split(parameter, '=');
    if (name == "token") {
      address.token = unescape(value);
    } else if (name == "fingerprint") {
      address.fingerprint = parse_fingerprint(value);
    } else {
      refuse("the only parameters are token and fingerprint");
    }
    query = rest;
  }
}

}  // namespace

std::pair<std::string_view, std::string_view> split(std::string_view text, char separator) {
  const std::size_t at = text.find(separator);
  if (at == std::string_view::npos) return {text, {}};
  return {text.substr(0, at), text.substr(at + 1)};
}

std::optional<std::string> percent_decoded(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const std::string_view digits = text.substr(at + 1, 2);
      const auto escaped = parse_number<unsigned char>(digits, 16);
      if (digits.size() != 2 || !escaped) return std::nullopt;
      byte = *escaped;
      at += 2;
    }
    result += static_cast<char>(byte);
  }
  return result;
}

std::string case_folded(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = char(std::tolower(static_cast<unsigned char>(letter)));
  return result;
}

bool is_ip_address(const std::string& host) {
  in6_addr ignored{};
  return ::inet_pton(AF_INET, host.c_str(), &ignored) == 1 ||
         ::inet_pton(AF_INET6, host.c_str(), &ignored) == 1;
}

Address parse_address(std::string_view text) {
  const auto [location, query] = split(trim(text), '?');
  std::string_view rest = location;
  if (const std::size_t at = rest.find("://"); at != std::string_view::npos) {
    if (rest.starts_with("http")) {
      refuse("that is a link for a browser, and `oriel token --edit` prints an address");
    }
    if (rest.substr(0, at) != "oriel") refuse("the scheme is not oriel://");
    rest.remove_prefix(at + 3);
  }
  const auto [authority, scene] = split(rest, '/');

  Address address;
  parse_authority(authority, address);
  if (!scene.empty()) address.scene = unescape(scene);
  parse_query(query, address);
  return address;
}

std::string to_string(const Address& address) {
  std::string query;
  if (!address.token.empty()) query += "&token=" + escape(address.token);
  if (!address.fingerprint.empty()) query += "&fingerprint=" + address.fingerprint;
  if (!query.empty()) query.front() = '?';
  return fmt::format("oriel://{}/{}{}", host_and_port(address), escape(address.scene), query);
}

std::string viewer_url(const Address& address) {
  const bool named = address.scene != Address().scene;
  return fmt::format("{}://{}/#token={}{}", address.fingerprint.empty() ? "http" : "https",
                     host_and_port(address), escape(address.token),
                     named ? "&scene=" + escape(address.scene) : "");
}

std::string host_and_port(const Address& address) {
  const bool ipv6 = address.host.find(':') != std::string::npos;
  return ipv6 ? fmt::format("[{}]:{}", address.host, address.port)
              : fmt::format("{}:{}", address.host, address.port);
}

}  // namespace oriel
