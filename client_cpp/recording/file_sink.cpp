#include "client_cpp/recording/file_sink.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "client_cpp/recording.hpp"
#include "client_cpp/session.hpp"
#include "protocol/scene.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

Recorder::File open_for_recording(const std::filesystem::path& path, int flags) {
  FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666));
  if (file) return {std::move(file), path};
  throw Error(ErrorCode::io, printable(path.string(), 1000),
              "cannot be written: " + system_message(errno));
}

std::function<Recorder::File()> opener_for(const std::filesystem::path& given, bool overwrite) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  fs::path path = fs::absolute(given, ignored);
  // Opening a pipe waits for its reader, which the recorder's thread can afford.
  if (fs::is_fifo(path, ignored)) return [path] { return open_for_recording(path, 0); };
  // An empty file, as from `mktemp`, is there to be filled.
  if (fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored)) {
    if (!overwrite) {
      throw Error(ErrorCode::io, printable(given.string(), 1000),
                  "exists already; choose another name, or give overwrite=True");
    }
    // Whoever has the old one open keeps it, and a symbolic link stays.
    path = fs::canonical(path, ignored);
    fs::remove(path, ignored);
  }
  const int flags = fs::exists(path, ignored) ? 0 : O_CREAT | O_EXCL;
  const auto file = std::make_shared<Recorder::File>(open_for_recording(path, flags));
  return [file] { return std::move(*file); };
}

}  // namespace

Client record(const std::filesystem::path& path, const RecordOptions& options) {
  return Client(Session::record(path, options));
}

FileSink::FileSink(const std::filesystem::path& path, const RecordOptions& options, Faults& faults)
    : timeout_(options.timeout),
      hook_(options.wait_hook),
      faults_(faults),
      recorder_(std::make_unique<Recorder>(opener_for(path, options.overwrite))) {}

// A disk that hangs must not keep the program from ending, so its threads are left behind.
FileSink::~FileSink() {
  if (!recorder_->progress().ended) static_cast<void>(recorder_.release());
}

void FileSink::add(VersionPtr version, const std::vector<Body>& messages) {
  for (const Body& message : messages) {
    const auto* samples = std::get_if<Samples>(&message);
    if (samples == nullptr) continue;
    for (const Series& series : samples->series) recorder_->log(std::string(kMainProducer), series);
  }
  snapshot_.advance(std::move(version));
  recorder_->add(snapshot_);
  note_failure();
}

void FileSink::wait_for_room() {
  wait([this](Clock::duration limit) { return recorder_->wait_for_room(limit); }, "commit");
}

void FileSink::flush() {
  const std::uint64_t steps = recorder_->hurry();
  wait([&](Clock::duration limit) { return recorder_->wait_until_saved(steps, limit); }, "flush");
}

void FileSink::finish() {
  recorder_->finish();
  wait([this](Clock::duration limit) { return recorder_->wait_until_saved(UINT64_MAX, limit); },
       "close");
}

void FileSink::wait(const std::function<bool(Clock::duration)>& done, std::string_view what) {
  const auto slice =
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(kSliceSeconds));
  Recorder::Progress last = recorder_->progress();
  auto last_change = Clock::now();
  for (bool finished = false;;) {
    run_slice(hook_, [&] { finished = done(slice); });
    if (finished) return note_failure();
    const Recorder::Progress now = recorder_->progress();
    if (now.written != last.written || now.saved != last.saved) last_change = Clock::now();
    last = now;
    if (seconds_since(last_change) < timeout_) continue;
    throw Error(ErrorCode::timeout, "",
                fmt::format("{}: the disk has taken nothing for {} s; {} steps are safe", what,
                            timeout_, now.steps_saved()));
  }
}

void FileSink::note_failure() {
  const Recorder::Progress progress = recorder_->progress();
  if (!progress.failure) return;
  faults_.set_standing(recording_stopped(
      *progress.failure, progress.saved ? std::optional(progress.saved->step) : std::nullopt));
}

}  // namespace oriel::inline client
