// Starting other programs.
#pragma once

#include <sys/types.h>

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "client_cpp/link/process.hpp"
#include "client_cpp/options.hpp"

namespace oriel::inline client {

struct Pipe {
  Pipe();
  std::unique_ptr<PrivateDescriptor> read;
  std::unique_ptr<PrivateDescriptor> write;
};

struct Invocation {
  /// The first is sought on `PATH`, unless it has a slash. No shell reads them.
  std::vector<std::string> arguments;
  /// What to do if it cannot be run, for that error.
  std::string advice;
  /// Empty for this process's.
  std::filesystem::path directory;
};

/// Gives it those descriptors as stdin, stdout and stderr, and no others. It has a session of its
/// own, so a terminal's Ctrl-C does not reach it.
pid_t start_program(const Invocation& invocation, const std::array<int, 3>& streams);

/// A program that reads a pipe to its end. It is killed if this goes first.
class Program {
 public:
  explicit Program(const Invocation& invocation);
  ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Waits while the pipe is full. False once the program has stopped reading. The caller's thread
  /// must not take SIGPIPE.
  bool write(std::span<const std::byte> bytes) const;
  /// Ends its input, waits for it, and gives its stdout. Throws its stderr if it failed.
  std::string finish(const WaitHook& hook = {});
  /// Makes a `write` on another thread return.
  void kill() const;

 private:
  std::string name_;
  std::unique_ptr<PrivateDescriptor> input_;
  /// Files in memory, so that nobody has to keep reading.
  PrivateDescriptor output_;
  PrivateDescriptor errors_;
  pid_t pid_ = 0;
};

}  // namespace oriel::inline client
