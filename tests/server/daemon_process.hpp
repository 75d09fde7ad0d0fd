#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "protocol/address.hpp"
#include "protocol/file_descriptor.hpp"
#include "server/server.hpp"
#include "tests/server/temporary_directory.hpp"

namespace oriel::test {

std::string read_file(const std::filesystem::path& path);

/// `serve` in a child process, with its address file and its log in `directory`.
class DaemonProcess {
 public:
  /// Returns once the daemon is ready or has exited.
  explicit DaemonProcess(const TemporaryDirectory& directory,
                         ServeOptions options = {.listen = "127.0.0.1:0"});
  /// A daemon that still runs must stop cleanly on SIGTERM, which is when sanitizers report.
  ~DaemonProcess();
  DaemonProcess(const DaemonProcess&) = delete;
  DaemonProcess& operator=(const DaemonProcess&) = delete;

  pid_t pid() const { return pid_; }
  Address address() const { return address_of("address"); }
  Address view_address() const { return address_of("view_address"); }
  const std::filesystem::path& address_file() const { return address_file_; }
  /// Its stdout and stderr.
  std::string log() const { return read_file(log_file_); }

  void close_stdin() { stdin_ = FileDescriptor(); }
  /// The exit status, or 128 plus the signal that killed it.
  int wait();
  int stop(int signal);

 private:
  bool has_exited(int wait_flags);
  Address address_of(const std::string& key) const;

  std::filesystem::path address_file_;
  std::filesystem::path log_file_;
  FileDescriptor stdin_;
  pid_t pid_ = 0;
  std::string addresses_;
  std::optional<int> status_;
};

}  // namespace oriel::test
