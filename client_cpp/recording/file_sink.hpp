#pragma once

#include <atomic>
#include <functional>

#include "client_cpp/recording.hpp"
#include "client_cpp/sink.hpp"
#include "protocol/recording/recorder.hpp"

namespace oriel::inline client {

/// Records a client's steps straight to a file. Once that cannot be written, the error stands in
/// `faults`.
class FileSink final : public Sink {
 public:
  /// Throws if the file cannot be made.
  FileSink(const std::filesystem::path& path, const RecordOptions& options);
  ~FileSink() override;

  DaemonSink& daemon() override;
  Faults& faults() override { return faults_; }
  SteeringState& steering() override { return steering_; }
  bool may_edit() const override { return true; }
  std::uint32_t id_base() const override { return 0; }
  bool is_recorded() const override { return true; }
  bool is_lossless() const override { return true; }
  bool outlives_client() const override { return true; }
  Statistics statistics() const override;
  bool full() const override { return recorder_->full(); }
  void wait_for_room(std::string_view what) override;
  bool add(Delta delta, std::size_t edit_bytes) override;
  void wake() override {}
  void flush() override;
  std::optional<Error> drain() override;
  void stop() override { faults_.end(client_closed()); }

 private:
  void wait(const std::function<bool(Clock::duration)>& done, std::string_view what);
  void note_failure();

  const double timeout_;
  Faults faults_;
  SteeringState steering_;
  /// It starts as a daemon's scene does.
  Snapshot snapshot_{std::make_shared<const SceneVersion>()};
  std::atomic<std::uint64_t> steps_added_ = 0;
  std::unique_ptr<Recorder> recorder_;
};

}  // namespace oriel::inline client
