#pragma once

#include <functional>

#include "client_cpp/link/faults.hpp"
#include "client_cpp/link/waiting.hpp"
#include "protocol/recording/recorder.hpp"

namespace oriel::inline client {

struct RecordOptions;

/// Stands in for the daemon of a client that records straight to a file. Any thread may use it, but
/// only one at a time may `add`.
class FileSink {
 public:
  /// Throws if the file cannot be made. Once it cannot be written, that stands in `faults`.
  FileSink(const std::filesystem::path& path, const RecordOptions& options, Faults& faults);
  ~FileSink();
  FileSink(const FileSink&) = delete;
  FileSink& operator=(const FileSink&) = delete;

  /// `messages` are those that a daemon would get ahead of the step.
  void add(VersionPtr version, const std::vector<Body>& messages);
  bool full() const { return recorder_->full(); }
  std::uint64_t steps_saved() const { return recorder_->progress().steps_saved(); }

  // These wait, interruptibly, and throw if the disk takes nothing for too long.
  void wait_for_room();
  void flush();
  void finish();

 private:
  void wait(const std::function<bool(Clock::duration)>& done, std::string_view what);
  void note_failure();

  const double timeout_;
  const WaitHook hook_;
  Faults& faults_;
  /// It starts as a daemon's scene does.
  Snapshot snapshot_{std::make_shared<const SceneVersion>()};
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace oriel::inline client
