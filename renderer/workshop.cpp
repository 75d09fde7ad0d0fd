#include "renderer/workshop.hpp"

#include <algorithm>

#include "protocol/machine.hpp"

namespace oriel {

void Workshop::enqueue(Task task) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  // At least two, so that one large mesh does not hold up everybody's small ones.
  static const unsigned most_workers = std::clamp(usable_cores(), 2U, 8U);
  if (workers_.size() < most_workers) {
    workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
  }
  wake_.notify_one();
}

void Workshop::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, [this] { return !tasks_.empty(); }) && !stop.stop_requested()) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task(stop);
    task = nullptr;
    if (on_done_) on_done_();
    lock.lock();
  }
}

}  // namespace oriel
