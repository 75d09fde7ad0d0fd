#include "tools/video/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "protocol/address.hpp"
#include "protocol/text.hpp"

namespace oriel::video {
namespace {

constexpr double kMostFrames = 1e8;

bool covers(const Episode& episode, const TimeSpan& span, double reach) {
  const auto has = [&](std::optional<double> time) {
    return !time || (*time >= episode.start - reach && *time <= episode.end + reach);
  };
  return has(span.start) && has(span.end);
}

/// Each takes a seek, so the list ends with the first that has the times asked for, if any are.
std::vector<Episode> episodes_of(RecordedFootage& footage, std::optional<std::uint64_t> only,
                                 const TimeSpan& span) {
  const std::uint64_t first = footage.first_episode();
  const std::uint64_t last = footage.last_episode();
  std::vector<Episode> found;
  for (auto number = std::max(only.value_or(0), first);
       number <= std::min(only.value_or(last), last); ++number) {
    const auto episode = footage.episode(number);
    if (!episode) continue;
    found.push_back(*episode);
    if ((span.start || span.end) && episode->end > episode->start && covers(*episode, span, 0))
      break;
  }
  if (!found.empty()) return found;
  throw Error(ErrorCode::out_of_range, "--episode",
              fmt::format("the recording has no episode {}; its first is {}, and its last {}",
                          only.value_or(0), first, last));
}

/// The first that has those times. A run's last step often comes one step short of a round time,
/// and its first one step after 0, so each may be overshot by a step or by `margin`.
Episode episode_with(const std::vector<Episode>& episodes, const TimeSpan& span, double margin) {
  for (const bool exactly : {true, false}) {
    for (const Episode& episode : episodes) {
      const double reach = exactly ? 0 : 1.001 * std::max(episode.interval, margin);
      if (covers(episode, span, reach)) return episode;
    }
  }
  const Episode& longest =
      *std::ranges::max_element(episodes, {}, [](const Episode& e) { return e.end - e.start; });
  throw Error(ErrorCode::out_of_range, "--time",
              fmt::format("is outside the recording: {} {} runs from {:.13g} to {:.13g} s",
                          episodes.size() > 1 ? "its longest episode, number" : "episode",
                          longest.number, longest.start, longest.end));
}

}  // namespace

TimeSpan TimeSpan::parse(const std::string& text) {
  const auto refuse = [&] {
    throw Error(ErrorCode::invalid_argument, "--time",
                "expected seconds, as T or as A:B with A before B, not " + in_quotes(text));
  };
  const auto number = [&](std::string_view part) -> std::optional<double> {
    if (part.empty()) return {};
    const std::string word(part);
    char* end = nullptr;
    const double value = std::strtod(word.c_str(), &end);
    if (*end != '\0' || !std::isfinite(value)) refuse();
    return value;
  };
  const auto [start, end] = split(text, ':');
  const TimeSpan span{text.find(':') != std::string::npos, number(start), number(end)};
  if (text.empty() || (span.start && span.end && *span.start >= *span.end)) refuse();
  return span;
}

Schedule Schedule::still(RecordedFootage& footage, std::optional<double> time,
                         std::optional<std::uint64_t> episode) {
  if (!time && !episode) episode = footage.last_episode();
  const TimeSpan span{.start = time};
  const Episode chosen = episode_with(episodes_of(footage, episode, span), span, 0);
  const Cue cue{chosen.number, time.value_or(chosen.end)};
  return of(cue, cue.time, 1, 1);
}

Schedule Schedule::sequence(RecordedFootage& footage, const TimeSpan& span,
                            std::optional<std::uint64_t> episode, double fps, double speed) {
  std::vector<Episode> episodes = episodes_of(footage, episode, span);
  std::erase_if(episodes, [](const Episode& each) { return each.end <= each.start; });
  if (episodes.empty()) {
    throw Error(ErrorCode::invalid_argument, "",
                fmt::format("no time passes in the {}; give each commit a time",
                            episode ? "episode" : "recording"));
  }
  if (span.start || span.end) episodes = {episode_with(episodes, span, speed / fps)};
  Schedule schedule(fps, speed);
  for (const Episode& each : episodes) {
    const double end = span.end.value_or(each.end);
    schedule.add({each.number, span.start.value_or(each.onset < end ? each.onset : each.start)},
                 end);
  }
  return schedule;
}

Schedule Schedule::of(const Cue& start, double end, double fps, double speed) {
  Schedule schedule(fps, speed);
  schedule.add(start, end);
  return schedule;
}

void Schedule::add(const Cue& start, double end) {
  // A frame that only rounding puts before the end is at the end, and so left out.
  const double frames = std::max(std::ceil((end - start.time) * fps_ / speed_ - 1e-6), 1.0);
  if (!(static_cast<double>(size_) + frames <= kMostFrames)) {
    throw Error(ErrorCode::limit_exceeded, "",
                fmt::format("from {:.13g} to {:.13g} s there would be over {:.0f} frames; give "
                            "--time, or a higher --speed",
                            start.time, end, kMostFrames));
  }
  stretches_.push_back({size_, start});
  size_ += static_cast<std::uint64_t>(frames);
}

Cue Schedule::operator[](std::uint64_t frame) const {
  const Stretch& stretch =
      *std::prev(std::ranges::upper_bound(stretches_, frame, {}, &Stretch::first_frame));
  const auto since = static_cast<double>(frame - stretch.first_frame);
  return {stretch.start.episode, stretch.start.time + since * speed_ / fps_};
}

FrameRange Schedule::shard(std::uint64_t index, std::uint64_t count) const {
  return {size_ * index / count, size_ * (index + 1) / count};
}

}  // namespace oriel::video
