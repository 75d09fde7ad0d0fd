#pragma once

#include <cstdint>

namespace oriel {

/// Where a step lies in a recording. The index, (episode, time) and (run, step) never go down, so
/// each can be searched for. Files hold this very layout.
struct Moment {
  /// Counts all of the recording's steps, from 0.
  std::uint64_t index = 0;
  /// The scene's. They are numbered without gaps.
  std::uint64_t episode = 0;
  /// Simulation time in seconds. With several producers, the latest that any has given.
  double time = 0;
  /// Counts from 1, and goes up when `step` starts again, as it does when a script is run again.
  std::uint64_t run = 0;
  /// The number of the last step of the producer `main` or, without that, of another.
  std::uint64_t step = 0;

  bool operator==(const Moment&) const = default;
};

/// From one step to another, both included.
struct Stretch {
  Moment first;
  Moment last;

  std::uint64_t steps() const { return last.index - first.index + 1; }
};

}  // namespace oriel
