#include "server/fair_queue.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace oriel::server {
namespace {

// Seconds.
/// A shorter slice makes nobody miss a frame.
constexpr double kLongSlice = 0.02;
constexpr double kLongestAbsence = 0.05;
constexpr double kLateness = 0.005;
constexpr double kFittingSlice = 0.04;

constexpr std::chrono::seconds kRemembered{10};

}  // namespace

void FairQueue::arrive(Lane lane, Clock::time_point now) {
  Account& account = accounts_[lane];
  if (std::exchange(account.waiting, true)) return;
  account.arrived = now;
  if (account.cameras > 0) account.absence = to_seconds(now - account.served);
  if (now < pruned_ + kRemembered) return;
  pruned_ = now;
  std::erase_if(accounts_, [&](const auto& entry) {
    const Account& other = entry.second;
    return !other.waiting && std::max(other.served, other.arrived) + kRemembered < now;
  });
}

void FairQueue::leave(Lane lane) { accounts_[lane].waiting = false; }

std::vector<FairQueue::Lane> FairQueue::order() const {
  std::vector<std::tuple<double, Clock::time_point, Lane>> waiting;
  for (const auto& [lane, account] : accounts_) {
    if (account.waiting)
      waiting.emplace_back(std::max(account.used, clock_), account.arrived, lane);
  }
  std::sort(waiting.begin(), waiting.end());
  std::vector<Lane> lanes;
  lanes.reserve(waiting.size());
  for (const auto& entry : waiting) lanes.push_back(std::get<Lane>(entry));
  return lanes;
}

std::optional<Clock::time_point> FairQueue::hold_before(Lane lane, Clock::time_point now) {
  end_hold(now);
  const Account& next = accounts_[lane];
  if (next.slice_seconds < kLongSlice) return std::nullopt;
  const double longest = std::min(next.slice_seconds / 2, kLongestAbsence);
  for (const auto& [other, account] : accounts_) {
    if (account.waiting || account.used >= next.used || !account.absence ||
        *account.absence > longest)
      continue;
    const Clock::time_point until =
        account.served + from_seconds(1.5 * *account.absence + kLateness);
    if (until <= now) continue;
    held_for_ = other;
    held_since_ = now;
    return held_until_ = until;
  }
  return std::nullopt;
}

void FairQueue::end_hold(Clock::time_point now) {
  if (held_for_ != nullptr)
    accounts_[std::exchange(held_for_, nullptr)].used +=
        to_seconds(std::min(now, held_until_) - held_since_);
}

std::size_t FairQueue::fitting_cameras(Lane lane, std::size_t unknown,
                                       Clock::time_point now) const {
  const bool company = std::any_of(accounts_.begin(), accounts_.end(), [&](const auto& entry) {
    return entry.first != lane && (entry.second.waiting || now < entry.second.served + kRemembered);
  });
  if (!company) return std::numeric_limits<std::size_t>::max();
  const Account& account = accounts_.at(lane);
  if (account.cameras == 0) return unknown;
  const double each = std::max(account.slice_seconds / static_cast<double>(account.cameras), 1e-9);
  return static_cast<std::size_t>(std::max(kFittingSlice / each, 1.0));
}

void FairQueue::start(Lane lane) {
  Account& account = accounts_[lane];
  clock_ = account.used = std::max(account.used, clock_);
}

void FairQueue::charge(Lane lane, double seconds, std::size_t cameras, Clock::time_point now) {
  Account& account = accounts_[lane];
  account.used += seconds;
  account.slice_seconds = seconds;
  account.cameras = cameras;
  account.served = now;
}

}  // namespace oriel::server
