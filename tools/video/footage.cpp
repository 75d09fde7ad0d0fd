#include "tools/video/footage.hpp"

#include <cmath>

#include "protocol/interpolate.hpp"

namespace oriel::video {

std::optional<Episode> Footage::episode(std::uint64_t number) {
  const auto span = reader_.episode(number);
  if (!span) return {};
  const auto& [first, last] = *span;
  const auto steps = static_cast<double>(std::max<std::uint64_t>(last.index - first.index, 1));
  return Episode{number, first.time, last.time, (last.time - first.time) / steps};
}

Snapshot Footage::at(const Cue& cue) {
  // Reading on keeps what the device holds of the scene, and seeking does not.
  constexpr double kMostStepsRead = 500;
  const bool same_episode = episode_ && episode_->number == cue.episode;
  if (!same_episode) episode_ = episode(cue.episode);
  // A frame at 3 / 10 is meant to show the step at 0.1 + 0.1 + 0.1.
  const double slack = 1e-4 * episode_->interval;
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

void Footage::seek(double time) {
  reader_.seek_time(episode_->number, std::max(time, episode_->start));
  before_ = {reader_.snapshot(), reader_.moment().time};
  read_step();
  read_after();
}

void Footage::read_after() {
  after_.reset();
  if (!ahead_) return;
  Stop stop{.time = reader_.moment().time, .adjoins = ahead_adjoins_};
  do {
    stop.snapshot = reader_.snapshot();
  } while (read_step() && reader_.moment().time <= stop.time);
  after_ = std::move(stop);
}

bool Footage::read_step() {
  const std::uint64_t index = reader_.moment().index;
  ahead_ = reader_.next() && reader_.moment().episode == episode_->number;
  ahead_adjoins_ = reader_.moment().index == index + 1;
  return ahead_;
}

}  // namespace oriel::video
