#pragma once

#include <chrono>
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

/// So little is prepared within a few frames, so a view waits for it and shows whole steps.
inline constexpr std::uint64_t kAwaitedBytes = 512 << 10;

/// Threads that prepare resources, so that the one that draws never does. Work that is unfinished
/// when it is destroyed is asked to stop, or dropped.
///
/// Views wait for small resources, so those never queue behind somebody else's model: the newest
/// goes first, and one thread takes no others.
class Workshop {
 public:
  /// `on_done` runs on a worker soon after results become ready.
  explicit Workshop(std::function<void()> on_done) : on_done_(std::move(on_done)) {}

  /// Of the thread that draws.
  Intake intake;

  /// Runs `work(stop_token)`, on a resource of so many bytes.
  template <class Work>
  auto start(std::uint64_t bytes, Work work) {
    using Result = std::invoke_result_t<Work, std::stop_token>;
    auto task = std::make_shared<std::packaged_task<Result(std::stop_token)>>(std::move(work));
    auto result = task->get_future().share();
    enqueue([task](const std::stop_token& stop) { (*task)(stop); }, bytes < kAwaitedBytes);
    return result;
  }

 private:
  using Task = std::function<void(const std::stop_token&)>;

  void enqueue(Task task, bool small);
  void work(const std::stop_token& stop, bool only_small);

  std::function<void()> on_done_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  /// The small ones come first.
  std::deque<Task> tasks_;
  std::size_t small_tasks_ = 0;
  std::chrono::steady_clock::time_point told_;
  std::vector<std::jthread> workers_;
};

}  // namespace oriel
