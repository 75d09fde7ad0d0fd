#include "server/recording/receipts.hpp"

#include "protocol/checks.hpp"
#include "server/recording/scene_recording.hpp"

namespace oriel::server {

void Receipts::on_step(const std::shared_ptr<SceneRecording>& recording, std::uint64_t number) {
  if (std::exchange(recording_, recording) != recording) failure_.reset();
  if (failure_) return;
  steps_.push_back({recording->steps_added(), number});
  if (recording->progress().failure) update();
}

void Receipts::flush(std::uint64_t request) {
  if (request == 0) return;
  check_limit(flushes_.size() + 1, kMaxWaitingFlushes, "flushes that wait for the disk", "");
  flushes_.push_back({steps_.empty() ? 0 : steps_.back().count, request});
  if (!steps_.empty()) recording_->recorder()->hurry();
  update();
}

void Receipts::update() {
  const std::uint64_t saved = recording_ ? recording_->progress().steps_saved() : 0;
  if (!steps_.empty() && steps_.front().count <= saved) {
    for (; !steps_.empty() && steps_.front().count <= saved; steps_.pop_front()) {
      safe_ = steps_.front().number;
    }
    outlet_.reply(0, Saved{*safe_});
  }
  if (recording_ && recording_->progress().failure && !failure_) {
    failure_ = recording_stopped(*recording_->progress().failure, safe_);
    steps_.clear();
    outlet_.reply(0, Saved{safe_.value_or(0), failure_->reason()});
  }
  for (; !flushes_.empty() && (failure_ || flushes_.front().count <= saved); flushes_.pop_front()) {
    outlet_.reply(flushes_.front().number, failure_ ? Body(Failure::from(*failure_)) : Done{});
  }
}

}  // namespace oriel::server
