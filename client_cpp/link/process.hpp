// What keeps the client safe across fork() and signals.
#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace oriel::inline client {

/// Random and never 0. A forked child has another, so an object can tell that its threads and locks
/// stayed behind in the parent.
std::uint64_t process_id();

/// While this is held, no thread forks.
std::unique_lock<std::mutex> hold_off_fork();

/// Owns a file descriptor that forked children lose. Otherwise a child that outlived its parent
/// would keep the parent's daemon running and its producer's name taken.
class PrivateDescriptor {
 public:
  /// Takes the result of the system call `call`, and throws its error if that is negative.
  PrivateDescriptor(int descriptor, const char* call);
  ~PrivateDescriptor();
  PrivateDescriptor(const PrivateDescriptor&) = delete;
  PrivateDescriptor& operator=(const PrivateDescriptor&) = delete;

  int get() const { return descriptor_; }

 private:
  int descriptor_;
  std::uint64_t process_ = process_id();
};

/// A thread that takes no signals, so that they reach, and interrupt, the program's own.
std::thread start_background_thread(std::function<void()> run);

/// The text of an `errno`.
std::string system_message(int error);

}  // namespace oriel::inline client
