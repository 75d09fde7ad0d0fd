#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "protocol/messages.hpp"

namespace oriel::inline client {

inline Error client_closed() { return {ErrorCode::disconnected, "", "the client is closed"}; }

/// An error on its way to the caller. Several calls may fail with the same one.
class Fault {
 public:
  explicit Fault(Error error) : error_(std::move(error)) {}

  const Error& error() const { return error_; }
  bool raised() const { return raised_; }
  [[noreturn]] void raise() {
    raised_ = true;
    throw Error(error_);
  }

 private:
  Error error_;
  std::atomic<bool> raised_ = false;
};

/// The outcome of one request. It is settled once, and may be read without a lock after that.
struct Reply {
  std::atomic<bool> settled = false;
  Body answer;
  std::shared_ptr<Fault> fault;

  void fail(std::shared_ptr<Fault> cause) {
    if (settled) return;
    fault = std::move(cause);
    settled = true;
  }

  void succeed(Body body) {
    if (settled) return;
    answer = std::move(body);
    settled = true;
  }

  template <class Answer>
  const Answer& get() const {
    if (fault) fault->raise();
    if (const auto* expected = std::get_if<Answer>(&answer)) return *expected;
    throw Error(ErrorCode::malformed, "", "the daemon's answer is of the wrong kind");
  }
};

/// Errors that no call is waiting for. Any thread may use it.
class Faults {
 public:
  /// Keeps the error until some call has raised it. A repeat of one that is waiting is that one.
  std::shared_ptr<Fault> record(const Error& error);

  /// The oldest that no call has raised.
  std::optional<Error> take_pending();
  void raise_pending() {
    if (const auto error = take_pending()) throw Error(*error);
  }

  /// An error that holds until it is taken back, such as a full disk. It is raised again and again.
  void set_standing(const std::optional<Error>& error);
  void raise_standing();
  /// None once it has been raised.
  std::optional<Error> unraised_standing();

  /// From now on `raise_if_ended` throws; the first reason stays.
  void end(const Error& reason);
  bool ended() const { return ended_; }
  void raise_if_ended() const;

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<Fault>> pending_;
  std::shared_ptr<Fault> standing_;
  std::optional<Error> end_;
  std::atomic<bool> ended_ = false;
};

}  // namespace oriel::inline client
