#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "client_cpp/client.hpp"
#include "client_cpp/link/faults.hpp"
#include "client_cpp/link/steering_state.hpp"
#include "client_cpp/link/waiting.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/mirror.hpp"

namespace oriel::inline client {

class DaemonSink;

/// Where a client's steps go: to a daemon, or straight to a file. Any thread may use it, but only
/// one at a time may `add`. Its waits are interruptible, and throw if nothing moves for too long.
class Sink {
 public:
  explicit Sink(WaitHook hook) : hook_(std::move(hook)) {}
  virtual ~Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;

  const WaitHook& wait_hook() const { return hook_; }
  /// Runs slow work as a slice of a wait.
  void run_unlocked(const std::function<void()>& work) const { run_slice(hook_, work); }

  /// For pictures and questions. Throws if there is none.
  virtual DaemonSink& daemon() = 0;
  virtual Faults& faults() = 0;
  virtual SteeringState& steering() = 0;
  virtual bool may_edit() const = 0;
  /// What the scene adds to the mirror's ids.
  virtual std::uint32_t id_base() const = 0;
  /// What it takes. A file takes all that can be stored.
  virtual Limits limits() const { return ceilings(); }
  virtual bool is_recorded() const = 0;
  /// No step is merged, so a commit must wait for room.
  virtual bool is_lossless() const = 0;
  /// Whether what was sent is still there once the client has closed.
  virtual bool outlives_client() const = 0;
  /// All but what `Session` counts: the steps committed, and the seconds waited.
  virtual Statistics statistics() const = 0;

  virtual bool full() const = 0;
  /// `what` is named in errors.
  virtual void wait_for_room(std::string_view what) = 0;
  /// Takes the next step, whose edits keep about `edit_bytes` alive: 0 if it has none. True if it
  /// leaves only after a `wake`.
  virtual bool add(Delta delta, std::size_t edit_bytes) = 0;
  virtual void wake() = 0;
  /// Waits until all that was added has arrived and, if it is recorded, is on disk.
  virtual void flush() = 0;

  /// Waits while the last steps are still moving. Gives what is left unsent, if anything.
  virtual std::optional<Error> drain() = 0;
  /// From now on, edits and waits throw.
  virtual void stop() = 0;

 private:
  const WaitHook hook_;
};

}  // namespace oriel::inline client
