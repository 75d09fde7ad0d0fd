#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>

#include "client_cpp/link/faults.hpp"
#include "protocol/mirror.hpp"

namespace oriel::inline client {

/// A client's content after one of its steps.
struct Checkpoint {
  std::uint64_t step = 0;
  /// Null if there is nothing to restore: the client is a guest, or had not edited yet.
  VersionPtr version;
};

/// A step, a request, or neither, which only has the daemon brought to `needs`.
struct Outgoing {
  /// What the daemon must hold before this, and what it holds after.
  Checkpoint needs;
  Checkpoint leaves;
  std::optional<Delta> delta;
  /// Shared, because it is kept for a replay until it has been answered.
  std::shared_ptr<const Body> request;
  std::weak_ptr<Reply> reply;
  /// Roughly the memory that this keeps alive.
  std::size_t bytes = 0;
  /// For a capture: the size of its pixels.
  std::uint64_t pixel_bytes = 0;

  std::uint64_t step_count() const { return leaves.step - needs.step; }
  bool is_capture() const { return request && std::holds_alternative<Capture>(*request); }
  /// A request that nobody waits for any more.
  bool abandoned() const;
};

/// What waits to be sent, in order. Its lock is never held during I/O, so that `commit` cannot be
/// held up by the socket.
class SendQueue {
 public:
  explicit SendQueue(bool lossless) : lossless_(lossless) {}

  /// While the daemon records, the queue is lossless whatever it was made as.
  void set_recording(bool recording) { recording_ = recording; }
  bool recording() const { return recording_; }
  bool lossless() const { return lossless_ || recording_; }
  void set_connected(bool connected) { connected_ = connected; }
  /// The daemon has this step, and those before it.
  void on_applied(std::uint64_t step);

  /// Unless the queue is lossless, a step merges into one that is last in the queue. True if the
  /// sender had run dry, and must be woken.
  bool push(Outgoing outgoing);

  struct Holds {
    /// Leave a step that later ones could still merge into.
    bool last_step = false;
    /// Leave a capture whose pixels take more bytes than this.
    std::uint64_t pixels_over = UINT64_MAX;
  };
  std::optional<Outgoing> pop(Holds holds);

  /// Returns what was popped and never answered to the front.
  void put_back(std::deque<Outgoing> unanswered);
  /// Stops counting something that was popped.
  void settle(const Outgoing& outgoing);

  /// These count all that has been pushed and not settled.
  bool full() const;
  std::uint64_t pending_steps() const;
  std::uint64_t merged_steps() const;

 private:
  const bool lossless_;
  std::atomic<bool> recording_ = false;
  std::atomic<bool> connected_ = false;
  mutable std::mutex mutex_;
  std::deque<Outgoing> waiting_;
  /// Recorded steps that the daemon does not have yet, and when each was committed.
  std::deque<std::pair<std::uint64_t, std::chrono::steady_clock::time_point>> unapplied_;
  bool ran_dry_ = true;
  std::size_t bytes_ = 0;
  std::size_t count_ = 0;
  std::uint64_t pending_steps_ = 0;
  std::uint64_t merged_steps_ = 0;
};

}  // namespace oriel::inline client
