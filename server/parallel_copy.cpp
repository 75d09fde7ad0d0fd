#include "server/parallel_copy.hpp"

#include <algorithm>
#include <cstring>

#include "protocol/machine.hpp"

namespace oriel::server {
namespace {

constexpr std::size_t kPieceBytes = std::size_t{128} << 10;
/// Below this, the caller is done before a helper has started.
constexpr std::size_t kWorthSharingBytes = std::size_t{512} << 10;

}  // namespace

ParallelCopier::ParallelCopier(unsigned helpers, Clock::duration spin) : spin_(spin) {
  for (unsigned helper = 0; helper < helpers; ++helper) helpers_.emplace_back([this] { help(); });
}

ParallelCopier::~ParallelCopier() {
  stopping_ = true;
  signal();
}

void ParallelCopier::wake() {
  if (spin_ > Clock::duration::zero()) signal();
}

void ParallelCopier::run(std::span<const Copy> copies) {
  std::size_t bytes = 0;
  for (const Copy& copy : copies) bytes += copy.from.size();
  if (helpers_.empty() || bytes < kWorthSharingBytes) {
    for (const Copy& copy : copies) std::memcpy(copy.to, copy.from.data(), copy.from.size());
    return;
  }
  pieces_.clear();
  for (const Copy& copy : copies) {
    for (std::size_t at = 0; at < copy.from.size(); at += kPieceBytes) {
      const std::size_t size = std::min(kPieceBytes, copy.from.size() - at);
      pieces_.push_back({copy.from.subspan(at, size), copy.to + at});
    }
  }
  unfinished_ = pieces_.size();
  unclaimed_ = pieces_.size();
  signal();
  copy_pieces();
  while (unfinished_ > 0) std::this_thread::yield();
}

void ParallelCopier::signal() {
  ++signals_;
  signals_.notify_all();
}

void ParallelCopier::help() {
  for (std::uint32_t seen = 0; !stopping_;) {
    signals_.wait(seen);
    seen = signals_;
    spin_until(spin_, [this] { return unclaimed_ > 0 || stopping_; });
    copy_pieces();
  }
}

void ParallelCopier::copy_pieces() {
  for (std::size_t left = unclaimed_; left > 0;) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    const Copy& piece = pieces_[--left];
    std::memcpy(piece.to, piece.from.data(), piece.from.size());
    --unfinished_;
  }
}

}  // namespace oriel::server
