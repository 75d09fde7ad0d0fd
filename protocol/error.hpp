#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace oriel {

/// Stable: a code keeps its number and its name in every release.
enum class ErrorCode : std::uint8_t {
  internal,
  malformed,
  unsupported_version,
  unauthorized,
  forbidden,
  invalid_argument,
  out_of_range,
  unknown_name,
  name_in_use,
  limit_exceeded,
  busy,
  diverged,
  device,
  disconnected,
  timeout,
  io,
};

std::string_view to_string(ErrorCode code);

/// Every failure that input or the surroundings can cause. A bug asserts instead.
class Error : public std::runtime_error {
 public:
  /// `path` names the field at fault, such as "camera.near", or is empty. `what()` gives
  /// "path: reason".
  Error(ErrorCode code, std::string path, std::string reason);

  ErrorCode code() const { return code_; }
  const std::string& path() const { return path_; }
  const std::string& reason() const { return reason_; }

 private:
  ErrorCode code_;
  std::string path_;
  std::string reason_;
};

}  // namespace oriel
