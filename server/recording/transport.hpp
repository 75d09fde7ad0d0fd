#pragma once

#include "server/recording/scene_recording.hpp"

namespace oriel::server {

/// Where in a recording to go. With nothing set, it is where one is, or else the end.
struct Goal {
  /// The first of these that is set counts. An episode alone stands for its start.
  std::optional<std::uint64_t> index;
  std::optional<double> time;
  std::optional<std::uint64_t> episode;
  /// Then so many steps on, or back, as far as there are any.
  std::int64_t by = 0;

  bool names_a_place() const { return index || time || episode; }
};

struct Arrival {
  Moment moment;
  /// Of the file, as it now is.
  Moment last;
  Snapshot snapshot;
  /// The step that was asked for is lost, and this is a neighbour.
  bool missed = false;
  /// Playing has reached the last step.
  bool ended = false;
  /// The samples since the last arrival or, with `new_plots`, all that there are to show.
  RecordedPlots plots;
  bool new_plots = false;
  std::vector<std::string> warnings;
};

/// The part of a playhead that reads the file, on one worker at a time.
class Transport {
 public:
  explicit Transport(std::shared_ptr<Shelf> shelf) : shelf_(std::move(shelf)) {}

  const std::shared_ptr<Shelf>& shelf() const { return shelf_; }

  Arrival go(const Goal& goal, bool with_plots);
  /// Moves on by `seconds` on the wall clock, at that speed. It must have gone somewhere before.
  Arrival play(double seconds, double speed, bool loop, bool with_plots);

 private:
  std::uint64_t index_for(const Goal& goal) const;
  /// False at the end.
  bool advance(double seconds, double speed);
  Arrival arrive(bool with_plots);

  const std::shared_ptr<Shelf> shelf_;
  std::optional<RecordingReader> reader_;
  std::optional<Moment> at_;
  /// While it plays: the episode, and how far its time, or its count of steps, is past `at_`.
  std::optional<Stretch> episode_;
  double ahead_ = 0;
  double seconds_still_ = 0;
  /// Up to where samples have been given.
  std::optional<Moment> plotted_;
};

}  // namespace oriel::server
