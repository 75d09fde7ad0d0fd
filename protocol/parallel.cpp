#include "protocol/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <stop_token>
#include <thread>
#include <vector>

#include "protocol/machine.hpp"

namespace oriel {
namespace {

/// The machine may be a shared node, of whose many cores this process has only a few.
constexpr std::size_t kMaxThreads = 16;

}  // namespace

void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job,
              std::string_view stage, const Progress& progress) {
  if (count == 0) return;
  std::vector<std::exception_ptr> failures(count);
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> finished = 0;
  const auto run_next = [&] {
    const std::size_t index = next++;
    if (index >= count) return false;
    try {
      job(index);
    } catch (...) {
      failures[index] = std::current_exception();
      next = count;
    }
    ++finished;
    return true;
  };

  {
    static const std::size_t cores = usable_cores();
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min({count, cores, kMaxThreads})) {
      helpers.emplace_back([&](const std::stop_token& stop) {
        while (!stop.stop_requested() && run_next()) {
        }
      });
    }
    do {
      if (progress) progress(stage, static_cast<double>(finished) / static_cast<double>(count));
    } while (run_next());
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace oriel
