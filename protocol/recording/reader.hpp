#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "protocol/limit_table.hpp"
#include "protocol/recording/plots.hpp"
#include "protocol/snapshot.hpp"

namespace oriel {

/// Whether a file is meant as a recording, by its name or its first bytes.
bool is_recording(const std::filesystem::path& path);

/// A place in a recording, and the scene there. Its memory follows the scene's size, and the cost
/// of a seek the logarithm of the file's. Use it from one thread at a time.
///
/// Damage is no error. It is added to `warnings` when it is met, and costs the steps from there to
/// the next keyframe. A node whose mesh is damaged draws nothing.
class RecordingReader {
 public:
  /// It starts before the first step. Throws unless the file is a recording with a step in it.
  explicit RecordingReader(const std::filesystem::path& path,
                           const Limits& limits = Limits::configured());
  ~RecordingReader();
  RecordingReader(RecordingReader&&) noexcept;
  RecordingReader& operator=(RecordingReader&&) noexcept;

  /// Another reader, before the first step, which shares the open file, its meshes and textures and
  /// its warnings. Any thread may call this at any time.
  RecordingReader fork() const;
  /// Takes in the steps that have been appended since it was opened.
  void refresh();

  const Moment& first() const;
  const Moment& last() const;
  std::optional<Stretch> episode(std::uint64_t number) const;
  /// The first so many.
  std::vector<Stretch> episodes(std::size_t limit) const;
  std::optional<Stretch> run(std::uint64_t number) const;

  /// For a time that comes with no episode: `near` if that holds it, or else one that does. Where
  /// times start again with each episode, it may miss the few that ran so long, and gives `near`.
  std::uint64_t episode_at(double time, std::uint64_t near) const;
  /// The index of the last step at or before a time, or else of the episode's first. A time that
  /// is off by a rounding error counts as the step's. Throws if there is no such episode.
  std::uint64_t index_at(std::uint64_t episode, double time) const;
  /// Of the step with that number. Throws if that run has none.
  std::uint64_t index_of(std::uint64_t run, std::uint64_t step) const;

  /// False if that step is lost: the reader is then at the last before it, or else the first after.
  /// Throws if the index is past the end, or if no step at all can be read.
  bool seek_index(std::uint64_t index);
  bool seek_time(std::uint64_t episode, double time) { return seek_index(index_at(episode, time)); }
  /// Goes to the next step that is not lost, which shares all it can with this one. False at the
  /// end.
  bool next();

  /// These two are valid once it has moved.
  const Moment& moment() const;
  const Snapshot& snapshot() const;

  /// See `read_plots`.
  RecordedPlots plots(std::uint64_t first, std::uint64_t last, bool recent = false) const;

  /// Tests the checksums of the whole file.
  void verify() const;
  std::vector<std::string> warnings() const;
  /// Whether its writer closed it, and nothing has been cut off since.
  bool complete() const;
  const recording::PageFile& file() const;

 private:
  struct Shared;
  struct State;
  explicit RecordingReader(std::shared_ptr<Shared> shared);

  std::shared_ptr<Shared> shared_;
  std::unique_ptr<State> state_;
};

}  // namespace oriel
