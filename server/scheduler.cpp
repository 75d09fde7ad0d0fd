#include "server/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "protocol/machine.hpp"

namespace oriel::server {
namespace {

// A few milliseconds of a GPU; about a frame of a CPU.
constexpr SliceLimit kGpuSlice{.cameras = 256, .pixels = 4U << 20};
constexpr SliceLimit kCpuSlice{.cameras = 64, .pixels = 1U << 20};

/// One slice is read back while the next is drawn.
constexpr std::size_t kMaxSubmitted = 2;

/// More than four copying threads gain little, since they share the memory bus.
unsigned copy_helpers() { return std::min(usable_cores() / 4, 3U); }

}  // namespace

Scheduler::Scheduler(Renderer& renderer, Executor encoders, Clock::duration spin, OnDrawn on_drawn)
    : renderer_(renderer),
      encoders_(std::move(encoders)),
      on_drawn_(std::move(on_drawn)),
      limit_(renderer.device().cpu ? kCpuSlice : kGpuSlice),
      copier_(copy_helpers(), spin) {}

Scheduler::~Scheduler() {
  for (const auto& shot : submitted_) shot->cancel();
  drain();
}

void Scheduler::add(const void* lane, std::shared_ptr<Shot> shot) {
  auto found = std::find_if(lanes_.begin(), lanes_.end(),
                            [&](const Lane& each) { return each.key == lane; });
  if (found == lanes_.end()) found = lanes_.insert(lanes_.end(), {.key = lane});
  found->shots.push_back(std::move(shot));
}

bool Scheduler::work() {
  // A CPU draws as it is given the work, so a second slice would only delay the first.
  const bool room = submitted_.empty() || (submitted_.size() < kMaxSubmitted && !lanes_.empty() &&
                                           !renderer_.device().cpu && !renderer_.ready());
  for (auto lane = lanes_.begin(); room && lane != lanes_.end();) {
    if (can_submit(*lane)) {
      submit(*lane);
      if (lane->shots.empty()) {
        lanes_.erase(lane);
      } else {
        lanes_.splice(lanes_.end(), lanes_, lane);
      }
      return true;
    }
    lane = lane->shots.empty() ? lanes_.erase(lane) : std::next(lane);
  }
  if (submitted_.empty()) return false;
  collect();
  return true;
}

void Scheduler::drain() {
  while (!submitted_.empty()) collect();
}

bool Scheduler::can_submit(Lane& lane) {
  for (; !lane.shots.empty(); lane.shots.pop_front()) {
    Shot& shot = *lane.shots.front();
    try {
      if (!shot.ended()) return renderer_.prepare(shot.slice(limit_));
    } catch (const std::exception&) {
      shot.fail(current_error());
    }
  }
  return false;
}

void Scheduler::submit(Lane& lane) {
  const std::shared_ptr<Shot> shot = lane.shots.front();
  try {
    renderer_.submit(shot->slice(limit_));
    submitted_.push_back(shot);
    if (shot->advance()) return;
  } catch (const std::exception&) {
    shot->fail(current_error());
  }
  lane.shots.pop_front();
}

void Scheduler::collect() {
  const std::shared_ptr<Shot> shot = std::move(submitted_.front());
  submitted_.pop_front();
  served_capture_ = shot->kind() == Shot::Kind::capture;
  if (served_capture_ && shot->wants_segment()) copier_.wake();
  try {
    RenderResult result = renderer_.collect();
    on_drawn_(std::move(result.passes));
    shot->deliver(std::move(result.images), copier_, encoders_);
  } catch (const std::exception&) {
    shot->fail(current_error());
  }
}

}  // namespace oriel::server
