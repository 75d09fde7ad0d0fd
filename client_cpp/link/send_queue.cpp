#include "client_cpp/link/send_queue.hpp"

#include <iterator>
#include <utility>

namespace oriel::inline client {
namespace {

constexpr std::size_t kLimitBytes = std::size_t{32} << 20;
// Recorded steps stay until the daemon has synced them, a few times a second. One that it lacks
// would be lost if this process were killed, so none may be old.
constexpr std::size_t kRecordingLimitBytes = std::size_t{128} << 20;
constexpr std::chrono::milliseconds kRecordingLag{400};
// However large they are, two steps and their captures fit, so that one is made while one is sent.
constexpr std::size_t kAlwaysFit = 4;

/// Motion blur measures velocities over the last step that moved time on.
bool gives_velocities(const Delta& delta) {
  const Patch& settings = delta.after()->settings->layer;
  const auto blur = settings.find("motion_blur.enabled");
  return blur != settings.end() && blur->second == Value(true) &&
         delta.after()->time > delta.before()->time;
}

}  // namespace

bool Outgoing::abandoned() const {
  if (!request) return false;
  const auto waiting = reply.lock();
  return !waiting || waiting->settled;
}

bool SendQueue::push(Outgoing outgoing) {
  const std::lock_guard lock(mutex_);
  // Otherwise each capture that timed out while the daemon was down would pin a step.
  for (; !waiting_.empty() && waiting_.back().abandoned(); waiting_.pop_back()) {
    bytes_ -= waiting_.back().bytes;
    --count_;
  }
  pending_steps_ += outgoing.step_count();
  if (recording_ && outgoing.delta) {
    unapplied_.emplace_back(outgoing.leaves.step, std::chrono::steady_clock::now());
  }
  const auto merge = [this](Outgoing& last, Outgoing& later) {
    last.delta->merge(std::move(*later.delta));
    last.leaves = std::move(later.leaves);
    const std::size_t growth = later.bytes - std::min(later.bytes, last.bytes);
    last.bytes += growth;
    bytes_ += growth;
    ++merged_steps_;
  };
  const bool merges = !lossless() && outgoing.delta && !waiting_.empty() && waiting_.back().delta;
  const bool apart = merges && gives_velocities(*outgoing.delta);
  if (apart && waiting_.size() > 1 && waiting_[waiting_.size() - 2].delta) {
    // The step that was kept apart is no longer the last.
    bytes_ -= waiting_.back().bytes;
    --count_;
    merge(waiting_[waiting_.size() - 2], waiting_.back());
    waiting_.pop_back();
  }
  if (merges && !apart) {
    merge(waiting_.back(), outgoing);
  } else {
    bytes_ += outgoing.bytes;
    ++count_;
    waiting_.push_back(std::move(outgoing));
  }
  return std::exchange(ran_dry_, false);
}

std::optional<Outgoing> SendQueue::pop(Holds holds) {
  const std::lock_guard lock(mutex_);
  ran_dry_ = waiting_.empty();
  if (ran_dry_) return {};
  const Outgoing& first = waiting_.front();
  if (holds.last_step && !lossless() && first.delta && waiting_.size() == 1) return {};
  if (first.pixel_bytes > holds.pixels_over) return {};
  std::optional<Outgoing> popped = std::move(waiting_.front());
  waiting_.pop_front();
  return popped;
}

void SendQueue::put_back(std::deque<Outgoing> unanswered) {
  const std::lock_guard lock(mutex_);
  waiting_.insert(waiting_.begin(), std::make_move_iterator(unanswered.begin()),
                  std::make_move_iterator(unanswered.end()));
}

void SendQueue::settle(const Outgoing& outgoing) {
  if (!outgoing.delta && !outgoing.request) return;
  const std::lock_guard lock(mutex_);
  bytes_ -= outgoing.bytes;
  --count_;
  pending_steps_ -= outgoing.step_count();
}

void SendQueue::on_applied(std::uint64_t step) {
  const std::lock_guard lock(mutex_);
  while (!unapplied_.empty() && unapplied_.front().first <= step) unapplied_.pop_front();
}

bool SendQueue::full() const {
  const std::lock_guard lock(mutex_);
  const bool lags = recording_ && connected_ && !unapplied_.empty() &&
                    std::chrono::steady_clock::now() > unapplied_.front().second + kRecordingLag;
  return lags ||
         (bytes_ >= (recording_ ? kRecordingLimitBytes : kLimitBytes) && count_ >= kAlwaysFit);
}

std::uint64_t SendQueue::pending_steps() const {
  const std::lock_guard lock(mutex_);
  return pending_steps_;
}

std::uint64_t SendQueue::merged_steps() const {
  const std::lock_guard lock(mutex_);
  return merged_steps_;
}

}  // namespace oriel::inline client
