#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <stop_token>
#include <thread>
#include <vector>

#include "renderer/intake.hpp"

namespace oriel {

/// Threads that prepare resources, so that the one that draws never does. Work that is unfinished
/// when it is destroyed is asked to stop, or dropped.
class Workshop {
 public:
  /// `on_done` runs on a worker after each result becomes ready.
  explicit Workshop(std::function<void()> on_done) : on_done_(std::move(on_done)) {}

  /// Of the thread that draws.
  Intake intake;

  /// Runs `work(stop_token)`.
  template <class Work>
  auto start(Work work) {
    using Result = std::invoke_result_t<Work, std::stop_token>;
    auto task = std::make_shared<std::packaged_task<Result(std::stop_token)>>(std::move(work));
    auto result = task->get_future().share();
    enqueue([task](const std::stop_token& stop) { (*task)(stop); });
    return result;
  }

 private:
  using Task = std::function<void(const std::stop_token&)>;

  void enqueue(Task task);
  void work(const std::stop_token& stop);

  std::function<void()> on_done_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Task> tasks_;
  std::vector<std::jthread> workers_;
};

}  // namespace oriel
