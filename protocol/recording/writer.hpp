#pragma once

#include <map>
#include <optional>

#include "protocol/recording/plots.hpp"
#include "protocol/recording/transitions.hpp"

namespace oriel {

/// Turns snapshots into a recording, on the caller's thread. It throws what `PageWriter` does, and
/// is then of no more use.
class RecordingWriter {
 public:
  /// The file must be empty, and stay open.
  explicit RecordingWriter(int descriptor);
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;

  /// Adds the scene as it is after its next step. Small steps wait for others to share a record.
  void add(const Snapshot& snapshot);
  void add(const RecordedPlots& plots) { plots_.add(plots); }
  /// Writes all that has been added.
  void write();
  /// The same, and marks the recording as complete.
  void finish();

  /// The last step that is in the file.
  const std::optional<Moment>& written() const { return written_; }

 private:
  struct StoredResource {
    std::uint64_t offset = 0;
    std::weak_ptr<const void> alive;
  };

  Moment moment_after(const SceneVersion& version) const;
  std::uint64_t store(const Resource& resource);
  TransitionEncoder new_encoder();
  bool is_keyframe_due() const;

  recording::PageWriter pages_;
  recording::PlotWriter plots_;
  TransitionEncoder encoder_ = new_encoder();
  std::map<Hash, StoredResource> resources_;
  std::size_t sweep_at_;

  std::optional<Moment> last_;
  std::optional<Moment> written_;
  /// The scene's own number for the episode of `last_`.
  std::uint64_t scene_episode_ = 0;
  /// A moment and a transition for each step that waits.
  std::vector<Bytes> batch_;
  std::uint64_t batch_bytes_ = 0;
  /// The size of the last keyframe, and of the steps since.
  std::uint64_t keyframe_bytes_ = 0;
  std::uint64_t bytes_since_ = 0;
};

}  // namespace oriel
