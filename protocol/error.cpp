#include "protocol/error.hpp"

#include <array>
#include <utility>

namespace oriel {

std::string_view to_string(ErrorCode code) {
  static constexpr std::array<std::string_view, 16> kNames{
      "internal",
      "malformed",
      "unsupported_version",
      "unauthorized",
      "forbidden",
      "invalid_argument",
      "out_of_range",
      "unknown_name",
      "name_in_use",
      "limit_exceeded",
      "busy",
      "diverged",
      "device",
      "disconnected",
      "timeout",
      "io",
  };
  static_assert(kNames.size() == static_cast<std::size_t>(ErrorCode::io) + 1);
  return kNames.at(static_cast<std::size_t>(code));
}

Error::Error(ErrorCode code, std::string path, std::string reason)
    : std::runtime_error(path.empty() ? reason : path + ": " + reason),
      code_(code),
      path_(std::move(path)),
      reason_(std::move(reason)) {}

}  // namespace oriel
