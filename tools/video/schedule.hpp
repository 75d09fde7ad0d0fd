#pragma once

#include <string_view>

#include "tools/video/flags.hpp"
#include "tools/video/footage.hpp"

namespace oriel::video {

/// Frames `first` up to, but without, `end`.
struct FrameRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  std::uint64_t size() const { return end - first; }
};

/// `T`, or `A:B`, of which either may be left out.
struct TimeSpan {
  bool is_range = false;
  std::optional<double> start;
  std::optional<double> end;

  static TimeSpan parse(const std::string& text);
};

/// Which moment each frame shows.
class Schedule {
 public:
  /// One frame: by default, of the last step.
  static Schedule still(RecordedFootage& footage, std::optional<double> time,
                        std::optional<std::uint64_t> episode);
  /// By default, of all episodes, one after the other.
  static Schedule sequence(RecordedFootage& footage, const TimeSpan& span,
                           std::optional<std::uint64_t> episode, double fps, double speed);
  /// For a scene that has no time of its own.
  static Schedule of(const Cue& start, double end, double fps, double speed);

  std::uint64_t size() const { return size_; }
  Cue operator[](std::uint64_t frame) const;
  /// Consecutive frames, as many as any other shard has, or one more.
  FrameRange shard(std::uint64_t index, std::uint64_t count) const;

 private:
  struct Stretch {
    std::uint64_t first_frame = 0;
    Cue start;
  };

  Schedule(double fps, double speed) : fps_(fps), speed_(speed) {}
  /// At least one frame.
  void add(const Cue& start, double end);

  double fps_;
  double speed_;
  std::vector<Stretch> stretches_;
  std::uint64_t size_ = 0;
};

}  // namespace oriel::video
