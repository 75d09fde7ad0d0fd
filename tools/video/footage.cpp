#include "tools/video/footage.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/interpolate.hpp"
#include "protocol/recording/walk.hpp"

namespace oriel::video {
namespace {

double mean_interval(const Moment& from, const Moment& to) {
  const std::uint64_t steps = std::max<std::uint64_t>(to.index - from.index, 1);
  return (to.time - from.time) / static_cast<double>(steps);
}

/// A first commit with no time is at 0, however far from that a calendar or a resumed run starts.
Moment onset_of(const RecordingReader& reader, const Stretch& episode) {
  constexpr double kLeastGapSeconds = 3;
  constexpr double kLeastGapSteps = 100;
  const Moment& first = episode.first;
  const Moment& last = episode.last;
  if (first.time != 0 || last.time <= kLeastGapSeconds) return first;
  const Moment second =
      recording::find_boundary(reader.file(), [&](const Moment& at) {
        return at.index <= first.index || (at.episode == first.episode && at.time <= 0);
      }).after.value_or(last);
  const double gap = std::max(kLeastGapSeconds, kLeastGapSteps * mean_interval(second, last));
  return second.time > gap && second.time < last.time ? second : first;
}

}  // namespace

Snapshot StillFootage::at(const Cue& cue) {
  return {.version = interpolate(*version_, *version_, 0, cue.time)};
}

std::optional<Episode> RecordedFootage::episode(std::uint64_t number) {
  const auto span = reader_.episode(number);
  if (!span) return {};
  const auto& [first, last] = *span;
  const Moment onset = onset_of(reader_, *span);
  return Episode{number, first.time, last.time, onset.time, mean_interval(onset, last)};
}

Snapshot RecordedFootage::at(const Cue& cue) {
  // Reading on keeps what the device holds of the scene, and seeking does not.
  constexpr double kMostStepsRead = 500;
  const bool same_episode = episode_ && episode_->number == cue.episode;
  if (!same_episode) episode_ = episode(cue.episode);
  // A frame at 3 / 10 is meant to show the step at 0.1 + 0.1 + 0.1. The limit is for a run whose
  // clock leaps, which makes the mean interval far longer than its steps.
  const double slack = std::min(1e-4 * episode_->interval, 1e-5);
  const double time = cue.time + slack;
  const bool behind = time < before_.time && before_.time > episode_->start;
  if (!same_episode || behind ||
      (after_ && time > after_->time + kMostStepsRead * episode_->interval)) {
    seek(time);
  }
  while (after_ && after_->time <= time) {
    before_ = *after_;
    read_after();
  }

  const VersionPtr& version = before_.snapshot.version;
  if (std::abs(cue.time - before_.time) <= slack) return before_.snapshot;
  if (cue.time < before_.time || !after_ || !after_->adjoins) {
    return {.version = interpolate(*version, *version, 0, cue.time)};
  }
  const double share = (cue.time - before_.time) / (after_->time - before_.time);
  // Over a very short time, rounding would show in the velocities.
  const VersionPtr& earlier = before_.snapshot.earlier;
  return {.version = interpolate(*version, *after_->snapshot.version, share, cue.time),
          .earlier = share < 0.01 && earlier ? earlier : version};
}

void RecordedFootage::seek(double time) {
  reader_.seek_time(episode_->number, std::max(time, episode_->start));
  before_ = {reader_.snapshot(), reader_.moment().time};
  read_step();
  read_after();
}

void RecordedFootage::read_after() {
  after_.reset();
  if (!ahead_) return;
  Stop stop{.time = reader_.moment().time, .adjoins = ahead_adjoins_};
  do {
    stop.snapshot = reader_.snapshot();
  } while (read_step() && reader_.moment().time <= stop.time);
  after_ = std::move(stop);
}

bool RecordedFootage::read_step() {
  const std::uint64_t index = reader_.moment().index;
  ahead_ = reader_.next() && reader_.moment().episode == episode_->number;
  ahead_adjoins_ = reader_.moment().index == index + 1;
  return ahead_;
}

}  // namespace oriel::video
