#include "server/recording/transport.hpp"

#include <algorithm>
#include <limits>

namespace oriel::server {
namespace {

/// For an episode whose steps have no times.
constexpr double kTimelessStepsPerSecond = 30;
/// A longer gap between two steps is skipped, as from a first step with no time to a calendar's.
constexpr double kLongestStillSeconds = 3;
/// Further than this, plots are read afresh.
constexpr std::uint64_t kMostPlottedSteps = 8192;

}  // namespace

Arrival Transport::go(const Goal& goal, bool with_plots) {
  if (!reader_) reader_ = shelf_->lend();
  reader_->refresh();
  const std::uint64_t index = index_for(goal);
  const bool found = reader_->seek_index(index);
  // Stepping must get past damage.
  if (!found && goal.by > 0) reader_->next();
  ahead_ = seconds_still_ = 0;
  Arrival arrival = arrive(with_plots);
  arrival.missed = !found;
  return arrival;
}

std::uint64_t Transport::index_for(const Goal& goal) const {
  const Moment& from = at_ ? *at_ : reader_->last();
  std::uint64_t index = goal.index.value_or(from.index);
  if (!goal.index && goal.names_a_place()) {
    const double time = goal.time.value_or(-std::numeric_limits<double>::infinity());
    index = reader_->index_at(
        goal.episode ? *goal.episode : reader_->episode_at(time, from.episode), time);
  }
  if (goal.by == 0) return index;
  const auto last = static_cast<std::int64_t>(reader_->last().index);
  return std::clamp<std::int64_t>(std::min<std::uint64_t>(index, last) + goal.by, 0, last);
}

Arrival Transport::play(double seconds, double speed, bool loop, bool with_plots) {
  reader_->refresh();
  const bool ended = !advance(seconds, speed);
  if (ended && loop) return go({.index = 0}, with_plots);
  Arrival arrival = arrive(with_plots);
  arrival.ended = ended;
  return arrival;
}

bool Transport::advance(double seconds, double speed) {
  const Moment from = *at_;
  if (!episode_ || episode_->first.index > from.index || episode_->last.index <= from.index) {
    episode_ = reader_->episode(from.episode).value_or(Stretch{from, from});
  }
  const bool timeless = episode_->first.time == episode_->last.time;
  ahead_ += seconds * speed * (timeless ? kTimelessStepsPerSecond : 1);
  seconds_still_ += seconds * std::min(speed, 1.0);
  const std::uint64_t left = episode_->last.index - std::min(from.index, episode_->last.index);
  const std::uint64_t index = timeless ? from.index + std::uint64_t(std::min<double>(ahead_, left))
                                       : reader_->index_at(from.episode, from.time + ahead_);
  if (left == 0 || seconds_still_ > kLongestStillSeconds ||
      (index > from.index && !reader_->seek_index(index))) {
    ahead_ = seconds_still_ = 0;
    return reader_->next();
  }
  const Moment& to = reader_->moment();
  if (to.index != from.index) seconds_still_ = 0;
  ahead_ -= timeless ? static_cast<double>(to.index - from.index) : to.time - from.time;
  return true;
}

Arrival Transport::arrive(bool with_plots) {
  at_ = reader_->moment();
  Arrival arrival{.moment = *at_, .last = reader_->last(), .snapshot = reader_->snapshot()};
  const std::optional<Moment> from = std::exchange(plotted_, with_plots ? at_ : std::nullopt);
  if (with_plots && from != at_) {
    arrival.new_plots = !from || from->run != at_->run || from->index > at_->index ||
                        from->index + kMostPlottedSteps < at_->index;
    const std::uint64_t first = arrival.new_plots
                                    ? reader_->run(at_->run).value_or(Stretch()).first.index
                                    : from->index + 1;
    arrival.plots = reader_->plots(first, at_->index, true);
  }
  arrival.warnings = reader_->warnings();
  return arrival;
}

}  // namespace oriel::server
