#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "client_cpp/link/faults.hpp"
#include "client_cpp/link/send_queue.hpp"

namespace oriel::inline client {

/// For a message from outside the queue whose answer, even a failure, does not matter.
inline constexpr std::uint64_t kIgnoredRequest = 2;

/// What the daemon needs before a message: a step's resources, or those in a picture's settings.
std::vector<Resource> resources_for(const Body& body);

/// Turns the queue into messages and answers into replies, with no socket in it. It keeps what is
/// unanswered or unsaved for a replay, and sends a snapshot whenever the daemon may not hold what
/// the next message needs. Use it from one thread at a time.
class Publisher {
 public:
  Publisher(SendQueue& queue, Faults& faults) : queue_(queue), faults_(faults) {}

  /// Nothing if the queue is empty, or must wait for an answer.
  std::optional<Message> next();
  /// Whether all that was taken from the queue has been given out by `next`.
  bool caught_up() const { return staged_.empty(); }

  /// Takes any message but a view's frames and failures.
  void receive(Message message);
  /// Fails a message as the daemon would have. One that only gets an answer must go in its place.
  void withhold(const Message& message, const Error& error);

  /// The connection is lost. What comes from `next` after this is for a new one.
  void restart();

 private:
  enum class Resources : std::uint8_t { unchecked, queried, uploaded };

  std::uint64_t room_for_pixels() const;
  void stage_batch();
  void stage(Outgoing outgoing);
  std::uint64_t stage_message(Body body);
  void upload(const std::vector<Hash>& missing);
  void refuse(const Failure& failure);
  void on_saved(const Saved& saved);
  void on_applied(Outgoing step);
  void release_saved(std::uint64_t step);
  void settle_up_to(std::uint64_t request, Body answer);

  SendQueue& queue_;
  Faults& faults_;

  /// By request number. Numbers are even: the one before a step's is for its resource query.
  std::map<std::uint64_t, Outgoing> unanswered_;
  /// Steps that a recording daemon has applied, and the last that it has on disk.
  std::deque<Outgoing> unsaved_;
  std::uint64_t saved_ = 0;
  std::uint64_t last_request_ = kIgnoredRequest;
  /// The steps that asked for an answer and have not had it.
  std::deque<std::uint64_t> awaited_steps_;
  std::size_t captures_ = 0;
  std::uint64_t pixel_bytes_ = 0;

  std::deque<Message> staged_;
  /// Of the first staged message.
  Resources resources_state_ = Resources::unchecked;
  std::vector<Resource> resources_;

  /// What the daemon holds once it has applied all that was staged, unless it is a new daemon.
  Checkpoint newest_;
  bool daemon_is_new_ = false;
  /// A step was refused, so the daemon's scene differs from the mirror until the next snapshot.
  std::shared_ptr<Fault> refusal_;
  /// Refusals of earlier steps than this only follow from one that was reported.
  std::uint64_t repaired_at_ = 0;
};

}  // namespace oriel::inline client
