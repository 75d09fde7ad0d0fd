#include "client_cpp/recording/file_sink.hpp"

#include <fcntl.h>
#include <fmt/core.h>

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
  check_timeout(options.timeout);
  return Client(Session::make(std::make_unique<FileSink>(path, options)));
}

FileSink::FileSink(const std::filesystem::path& path, const RecordOptions& options)
    : Sink(options.wait_hook),
      timeout_(options.timeout),
      recorder_(std::make_unique<Recorder>(opener_for(path, options.overwrite))) {}

// A disk that hangs must not keep the program from ending, so its threads are left behind.
FileSink::~FileSink() {
  if (!recorder_->progress().ended) static_cast<void>(recorder_.release());
}

DaemonSink& FileSink::daemon() {
  throw Error(ErrorCode::invalid_argument, "",
              "this scene goes straight to a file, and has no daemon; flush it, and open the file");
}

Statistics FileSink::statistics() const {
  const std::uint64_t saved = recorder_->progress().steps_saved();
  return {.steps_pending = steps_added_ - saved};
}

bool FileSink::add(Delta delta, std::size_t /*edit_bytes*/) {
  for (const Body& message : steering_.take_messages()) {
    const auto* samples = std::get_if<Samples>(&message);
    if (samples == nullptr) continue;
    for (const Series& series : samples->series) recorder_->log(std::string(kMainProducer), series);
  }
  snapshot_.advance(delta.after());
  ++steps_added_;
  recorder_->add(snapshot_);
  note_failure();
  return false;
}

void FileSink::wait_for_room(std::string_view what) {
  wait([this](Clock::duration limit) { return recorder_->wait_for_room(limit); }, what);
}

void FileSink::flush() {
  const std::uint64_t steps = recorder_->hurry();
  wait([&](Clock::duration limit) { return recorder_->wait_until_saved(steps, limit); }, "flush");
}

std::optional<Error> FileSink::drain() {
  recorder_->finish();
  wait([this](Clock::duration limit) { return recorder_->wait_until_saved(UINT64_MAX, limit); },
       "close");
  return {};
}

void FileSink::wait(const std::function<bool(Clock::duration)>& done, std::string_view what) {
  const auto slice =
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(kSliceSeconds));
  Recorder::Progress last = recorder_->progress();
  WakingTime stalled;
  for (bool finished = false;;) {
    run_unlocked([&] { finished = done(slice); });
    if (finished) return note_failure();
    const Recorder::Progress now = recorder_->progress();
    if (now.written != last.written || now.saved != last.saved) stalled = {};
    last = now;
    if (stalled.seconds() < timeout_) continue;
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
