#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

#include "server/clock.hpp"

namespace oriel::server {

struct Copy {
  std::span<const std::byte> from;
  std::byte* to = nullptr;
};

/// Copies pixels on several cores: one core needs as long for a frame as a GPU does to draw it.
/// One thread calls it.
class ParallelCopier {
 public:
  /// `spin` is how long the helpers stay awake after `wake`.
  ParallelCopier(unsigned helpers, Clock::duration spin);
  ~ParallelCopier();
  ParallelCopier(const ParallelCopier&) = delete;
  ParallelCopier& operator=(const ParallelCopier&) = delete;

  /// A copy is about to come.
  void wake();

  /// The caller copies too, and never waits for a helper to wake up.
  void run(std::span<const Copy> copies);

 private:
  void signal();
  void help();
  void copy_pieces();

  Clock::duration spin_;
  /// Written only while no piece is unfinished.
  std::vector<Copy> pieces_;
  std::atomic<std::size_t> unclaimed_ = 0;
  std::atomic<std::size_t> unfinished_ = 0;
  std::atomic<std::uint32_t> signals_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::jthread> helpers_;
};

}  // namespace oriel::server
