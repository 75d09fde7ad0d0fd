#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <set>
#include <string>

#include "client_cpp/oriel.hpp"
#include "tests/server/temporary_directory.hpp"

namespace oriel::test {

/// The `oriel serve` command, which comes back at the same address.
class Daemon {
 public:
  Daemon() { start(); }
  ~Daemon() { kill(); }
  Daemon(const Daemon&) = delete;
  Daemon& operator=(const Daemon&) = delete;

  const std::string& address() const { return address_; }
  void start();
  void kill();
  void freeze() const;
  void thaw() const;

 private:
  TemporaryDirectory directory_;
  std::string address_;
  pid_t pid_ = 0;
};

/// For a short timeout, which a busy machine may miss while it connects.
Client connect_patiently(const ConnectOptions& options);

/// Looks down from z = 10, with +X to the right, at 41 by 41 pixels of 0.1 m.
Camera from_above();
/// The pixel of that camera that shows a point.
std::size_t pixel_at(double x, double y);
/// The names of the nodes that it sees.
std::set<std::string> visible(const Client& client);
/// The height of the surface at the origin, in a frame of that camera.
double height_in(const Frame& frame);

std::optional<ErrorCode> code_of(const std::function<void()>& call);

inline const CaptureOptions kDepth{.channels = {Channel::depth}};

}  // namespace oriel::test
