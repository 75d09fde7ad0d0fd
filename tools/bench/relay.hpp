#pragma once

#include <string>
#include <thread>

#include "protocol/address.hpp"
#include "protocol/file_descriptor.hpp"

namespace oriel::bench {

/// A slow, distant link to a daemon on IPv4 loopback, for one connection. Its buffer has no limit,
/// so whatever is sent too fast turns into delay.
class Relay {
 public:
  Relay(const std::string& daemon, double bits_per_second, double round_trip_seconds);
  ~Relay();
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  /// The daemon's address, by way of this.
  std::string address() const { return to_string(address_); }

 private:
  Address address_;
  FileDescriptor listener_;
  FileDescriptor daemon_;
  std::jthread thread_;
};

}  // namespace oriel::bench
