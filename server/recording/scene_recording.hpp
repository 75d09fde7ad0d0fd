#pragma once

#include <filesystem>
#include <memory>
#include <mutex>

#include "protocol/recording/reader.hpp"
#include "protocol/recording/recorder.hpp"

namespace oriel::server {

struct Daemon;
struct HostedScene;

/// Makes the folder, and throws if no recording could be written there. Gives its absolute path.
std::filesystem::path prepare_recording_folder(const std::filesystem::path& folder);

/// Gives out readers of one file, to any thread. The first opens it.
class Shelf {
 public:
  Shelf(std::filesystem::path path, const Limits& limits)
      : path_(std::move(path)), limits_(limits) {}

  RecordingReader lend();

 private:
  const std::filesystem::path path_;
  const Limits limits_;
  std::mutex mutex_;
  std::optional<RecordingReader> reader_;
};

/// The file that a scene's steps go to, or that it is a replay of. For the network thread only.
class SceneRecording {
 public:
  /// Starts a new file in the daemon's folder. The scene's members hear of its progress.
  static void start(Daemon& daemon, HostedScene& scene);
  /// Gives the scene a file's past, and its last step as the present.
  static void replay(HostedScene& scene, const std::filesystem::path& path, const Limits& limits);

  /// Null for a replay.
  Recorder* recorder() const { return recorder_.get(); }
  /// As of the last news. For a replay, all is written and saved.
  const Recorder::Progress& progress() const { return progress_; }
  /// Null until a step has been written.
  const std::shared_ptr<Shelf>& shelf() const { return shelf_; }
  std::uint64_t steps_added() const { return steps_added_; }

  void add(Snapshot snapshot);

  /// A producer's name and its `Login::client`.
  using Author = std::pair<std::string, std::uint64_t>;
  /// The last step that was added is that producer's of this number.
  void note_step(const Author& author, std::uint64_t number);
  /// A producer that has reconnected sends again the steps that it does not know to be on disk.
  bool has_step(const Author& author, std::uint64_t number) const;
  /// Leaves out such a step, and the episodes that it began in the scene.
  void skip(std::uint64_t episodes) { skipped_episodes_ += episodes; }

  /// A producer that has `reconnected` sends its samples again.
  void log(const std::string& producer, const Samples& samples, bool reconnected);
  /// Ends the file. It waits only until the steps are on disk, for their producers' receipts, and
  /// gives the recorder, which may still be closing it; null for a replay.
  std::unique_ptr<Recorder> finish(HostedScene& scene);

 private:
  void take_news(HostedScene& scene);

  std::unique_ptr<Recorder> recorder_;
  Recorder::Progress progress_;
  std::shared_ptr<Shelf> shelf_;
  Limits limits_;
  std::uint64_t steps_added_ = 0;
  /// By the producer's name: its client, and its last step.
  std::map<std::string, std::array<std::uint64_t, 2>> last_steps_;
  std::uint64_t skipped_episodes_ = 0;
  /// As it was recorded.
  Snapshot last_;
  /// By producer and name, the number of the next sample.
  std::map<std::array<std::string, 2>, std::uint64_t> logged_;
};

}  // namespace oriel::server
