#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <utility>

namespace oriel::viewer {

/// Runs what has to wait on threads of its own, so that the window never does.
class Errands {
 public:
  using Sequel = std::function<void()>;

  /// `wake` is called on those threads. `complain` is the sequel of an errand that has thrown.
  Errands(std::function<void()> wake, std::function<void(const std::string&)> complain)
      : wake_(std::move(wake)), complain_(std::move(complain)) {}

  /// `work` gives what `finish` is to do with its result. While `busy` is set, as it is until then,
  /// nothing is started.
  void start(bool& busy, std::function<Sequel()> work) {
    if (std::exchange(busy, true)) return;
    Errand& errand = running_.emplace_back(Errand{.busy = &busy});
    errand.thread = std::jthread([this, &errand, work = std::move(work)] {
      Sequel sequel;
      try {
        sequel = work();
      } catch (const std::exception& error) {
        sequel = [this, reason = std::string(error.what())] { complain_(reason); };
      }
      const std::lock_guard lock(mutex_);
      errand.sequel = std::move(sequel);
      errand.done = true;
      wake_();
    });
  }

  /// Runs the sequels of those that are done.
  void finish() {
    for (auto errand = running_.begin(); errand != running_.end();) {
      if (const std::lock_guard lock(mutex_); !errand->done) {
        ++errand;
        continue;
      }
      *errand->busy = false;
      if (errand->sequel) errand->sequel();
      errand = running_.erase(errand);
    }
  }

 private:
  struct Errand {
    bool* busy = nullptr;
    bool done = false;
    Sequel sequel;
    std::jthread thread;
  };

  const std::function<void()> wake_;
  const std::function<void(const std::string&)> complain_;
  std::mutex mutex_;
  std::list<Errand> running_;
};

}  // namespace oriel::viewer
