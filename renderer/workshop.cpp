#include "renderer/workshop.hpp"

#include <algorithm>

#include "protocol/machine.hpp"

namespace oriel {

void Workshop::enqueue(Task task, bool small) {
  {
    const std::lock_guard lock(mutex_);
    tasks_.insert(small ? tasks_.begin() : tasks_.end(), std::move(task));
    if (small) ++small_tasks_;
  }
  const auto hire = [this](bool only_small) {
    workers_.emplace_back([=, this](const std::stop_token& stop) { work(stop, only_small); });
  };
  if (workers_.empty()) hire(true);
  static const unsigned most_others = std::clamp(usable_cores(), 2U, 8U);
  if (workers_.size() <= most_others) hire(false);
  wake_.notify_all();
}

void Workshop::work(const std::stop_token& stop, bool only_small) {
  const auto has_task = [&] { return only_small ? small_tasks_ > 0 : !tasks_.empty(); };
  std::unique_lock lock(mutex_);
  while (wake_.wait(lock, stop, has_task) && !stop.stop_requested()) {
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    if (small_tasks_ > 0) --small_tasks_;
    lock.unlock();
    task(stop);
    task = nullptr;
    lock.lock();
    // Whoever is told looks through all that they wait for, so thousands of small results are told
    // of together.
    const auto now = std::chrono::steady_clock::now();
    if (!on_done_ || (small_tasks_ > 0 && now < told_ + std::chrono::milliseconds(30))) continue;
    told_ = now;
    lock.unlock();
    on_done_();
    lock.lock();
  }
}

}  // namespace oriel
