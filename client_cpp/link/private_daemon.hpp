#pragma once

#include <sys/types.h>

#include <memory>
#include <string>
#include <vector>

#include "client_cpp/link/process.hpp"
#include "client_cpp/options.hpp"

namespace oriel::inline client {

/// A child `oriel serve --private`. It stops when its standard input ends, which is when this
/// object is destroyed or this process ends, however that happens.
class PrivateDaemon {
 public:
  /// `command` is `serve` or `replay`, with its own arguments.
  PrivateDaemon(const LocalOptions& options, const std::vector<std::string>& command);
  ~PrivateDaemon();
  PrivateDaemon(const PrivateDaemon&) = delete;
  PrivateDaemon& operator=(const PrivateDaemon&) = delete;

  /// Waits for the daemon to print it. Throws if it does not.
  std::string read_address(const LocalOptions& options);

  /// After a failed start: stops the daemon and gives what it wrote to stderr.
  std::string last_words();

  /// After a good one: passes what it writes to stderr on to this process's.
  void forward_log();

 private:
  void stop();

  std::unique_ptr<PrivateDescriptor> input_;
  std::unique_ptr<PrivateDescriptor> output_;
  std::shared_ptr<PrivateDescriptor> log_;
  pid_t pid_ = 0;
};

}  // namespace oriel::inline client
