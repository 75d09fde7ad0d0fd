#include "server/streams/viewer.hpp"

#include <algorithm>
#include <utility>

namespace oriel::server {
namespace {

/// About what a frame takes beside its pixels.
constexpr std::uint64_t kFrameOverheadBytes = 500;

}  // namespace

double Viewer::capacity(Clock::time_point now) const {
  const auto others =
      std::count_if(audience_.viewers.begin(), audience_.viewers.end(), [&](const auto& entry) {
        return &entry.second != this &&
               now < entry.second.sent_at_ + std::chrono::milliseconds(500);
      });
  return audience_.estimate.capacity() / static_cast<double>(1 + others);
}

void Viewer::count_skipped(const Subject& subject) {
  if (shown_steps_ && subject.steps_applied > *shown_steps_) {
    const std::uint64_t skipped = subject.steps_applied - *shown_steps_ - 1;
    dropped_ += skipped;
    audience_.daemon.counts.frames_dropped += skipped;
  }
  shown_steps_ = subject.steps_applied;
}

void Viewer::send(Outcome frame, Ticket ticket, bool adaptive) {
  count_skipped(frame.subject);
  forget_failure();
  LinkEstimate& estimate = audience_.estimate;
  Frames& frames = frame.frames;
  frames.step = ticket.step;
  frames.view = number_;
  frames.sequence = ++sequence_;
  frames.dropped = dropped_;
  frames.stream.input = ticket.input;
  frames.stream.round_trip_ms = static_cast<float>(estimate.round_trip() * 1e3);
  frames.stream.bit_rate = adaptive ? static_cast<float>(estimate.capacity()) : 0;

  sent_at_ = Clock::now();
  SentFrame& sent = unacknowledged_.emplace_back(SentFrame{sent_at_, kFrameOverheadBytes});
  for (const Image& image : frames.frames.front().images)
    sent.bytes += image.bytes.size() + image.size;
  // Ahead of a frame, the link is as empty as it gets.
  if (adaptive && estimate.take_ping(sent_at_)) audience_.outlet.reply(0, Ping{});
  ++audience_.daemon.counts.frames_sent;
  audience_.outlet.send_frames(0, frame, std::move(ticket.charge));
}

void Viewer::fail(const Error& error, const Subject& subject) {
  count_skipped(subject);
  if (std::exchange(last_failure_, error.what()) == error.what()) return;
  Failure failure = Failure::from(error);
  failure.view = number_;
  audience_.outlet.reply(0, std::move(failure));
}

void Viewer::acknowledge(const FrameAck& ack) {
  const std::uint64_t newer = sequence_ - std::min(ack.sequence, sequence_);
  if (newer >= unacknowledged_.size()) return;
  const std::span<const SentFrame> frames(unacknowledged_.data(), unacknowledged_.size() - newer);
  const Clock::time_point now = Clock::now();
  // Written so that NaN counts as 0.
  const double held =
      ack.held_ms > 0 ? std::min(ack.held_ms * 1e-3, to_seconds(now - frames.back().time)) : 0;
  audience_.estimate.on_delivered(frames, now - from_seconds(held));
  unacknowledged_.erase(unacknowledged_.begin(), unacknowledged_.begin() + std::ssize(frames));
}

}  // namespace oriel::server
