#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <mutex>
#include <thread>

#include "protocol/error.hpp"
#include "protocol/file_descriptor.hpp"
#include "protocol/recording/plots.hpp"
#include "protocol/snapshot.hpp"

namespace oriel {

class RecordingWriter;

/// What a producer is told of a `Recorder::Progress::failure`, with its last step that is on disk.
Error recording_stopped(const std::string& failure, std::optional<std::uint64_t> safe);

/// A recording in the making. One thread of its own writes and another syncs, so that no caller
/// waits for the disk. Any thread may use it.
class Recorder {
 public:
  using Clock = std::chrono::steady_clock;

  struct File {
    FileDescriptor descriptor;
    std::filesystem::path path;
  };

  struct Progress {
    /// Empty until the file has been made.
    std::filesystem::path path;
    /// The last step that readers can see, and the last that is on disk.
    std::optional<Moment> written;
    std::optional<Moment> saved;
    /// Why nothing more will be. `saved` is then final.
    std::optional<std::string> failure;
    bool ended = false;

    std::uint64_t steps_saved() const { return saved ? saved->index + 1 : 0; }
  };

  /// `create` gives an empty file, or throws. It and `on_progress` are called on those threads.
  explicit Recorder(std::function<File()> create, std::function<void()> on_progress = {});
  /// Finishes, and waits for that.
  ~Recorder();
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  /// Queues the scene after a step, and gives the count of steps so far. It never waits.
  std::uint64_t add(Snapshot snapshot);
  /// The samples are stored with the step that committed them, which they must precede.
  void log(const std::string& producer, const Series& series);
  /// The disk is behind, and the caller should wait before it adds more.
  bool full() const;
  /// Has all that was added saved as soon as can be, and gives the count of steps.
  std::uint64_t hurry();
  /// Has it saved and marked as complete. Later steps are dropped.
  void finish();

  Progress progress() const;
  /// These wait no longer than `limit`, and say whether it has happened. A failure ends both.
  bool wait_for_room(Clock::duration limit) const;
  /// Until so many steps are on disk or, with `UINT64_MAX`, until it has ended.
  bool wait_until_saved(std::uint64_t steps, Clock::duration limit) const;

 private:
  struct Queued {
    Snapshot snapshot;
    RecordedPlots plots;
    std::uint64_t bytes = 0;
    Clock::time_point added;
  };

  // These two need the lock.
  bool is_behind() const;
  RecordedPlots take_samples(const SceneVersion& version);

  void write_all(const std::function<File()>& create);
  void write_queue(RecordingWriter& writer, std::unique_lock<std::mutex>& lock);
  void sync_all();
  void tell(std::unique_lock<std::mutex>& lock);

  const std::function<void()> on_progress_;
  File file_;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::condition_variable has_work_;
  std::deque<Queued> queue_;
  std::uint64_t queued_bytes_ = 0;
  std::uint64_t unsynced_bytes_ = 0;
  std::uint64_t added_ = 0;
  std::uint64_t hurried_ = 0;
  VersionPtr last_;
  std::map<std::array<std::string, 2>, std::deque<Sample>> samples_;
  bool finishing_ = false;
  bool writer_ended_ = false;
  /// Becomes `Progress::failure` once what was written has been synced.
  std::optional<std::string> trouble_;
  Progress progress_;

  std::jthread writer_;
  std::jthread syncer_;
};

}  // namespace oriel
