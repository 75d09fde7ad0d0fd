#include "client_cpp/recording/file_sink.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include "client_cpp/recording.hpp"
#include "client_cpp/session.hpp"
#include "protocol/scene.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

std::function<Recorder::File()> create_now(const std::filesystem::path& given, bool overwrite) {
  const auto refuse = [&](const std::string& reason) {
    throw Error(ErrorCode::io, printable(given.string(), 1000), reason);
  };
  std::error_code error;
  // A symbolic link is written through, not replaced.
  const auto path =
      std::filesystem::weakly_canonical(std::filesystem::absolute(given, error), error);
  struct stat status{};
  const bool exists = ::stat(path.c_str(), &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) refuse("is not a regular file");
  // An empty one, as from `mktemp`, is there to be filled.
  const bool taken = exists && status.st_size != 0;
  if (taken && !overwrite) refuse("exists already; choose another name, or give overwrite=True");
  // Whoever has the old one open keeps it.
  if (taken) ::unlink(path.c_str());
  const int flags = O_WRONLY | O_CLOEXEC | (exists && !taken ? 0 : O_CREAT | O_EXCL);
  const auto file =
      std::make_shared<Recorder::File>(FileDescriptor(::open(path.c_str(), flags, 0666)), path);
  if (!file->descriptor) refuse("cannot be written: " + system_message(errno));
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
      recorder_(create_now(path, options.overwrite)) {}

void FileSink::add(VersionPtr version, const std::vector<Body>& messages) {
  for (const Body& message : messages) {
    const auto* samples = std::get_if<Samples>(&message);
    if (samples == nullptr) continue;
    for (const Series& series : samples->series) recorder_.log(std::string(kMainProducer), series);
  }
  snapshot_.advance(std::move(version));
  recorder_.add(snapshot_);
  note_failure();
}

void FileSink::wait_for_room() {
  wait([this](Clock::duration limit) { return recorder_.wait_for_room(limit); }, "commit");
}

void FileSink::flush() {
  const std::uint64_t steps = recorder_.hurry();
  wait([&](Clock::duration limit) { return recorder_.wait_until_saved(steps, limit); }, "flush");
}

void FileSink::finish() {
  recorder_.finish();
  wait([this](Clock::duration limit) { return recorder_.wait_until_saved(UINT64_MAX, limit); },
       "close");
}

void FileSink::wait(const std::function<bool(Clock::duration)>& done, std::string_view what) {
  const auto slice =
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(kSliceSeconds));
  Recorder::Progress last = recorder_.progress();
  auto last_change = Clock::now();
  for (bool finished = false;;) {
    run_slice(hook_, [&] { finished = done(slice); });
    if (finished) return note_failure();
    const Recorder::Progress now = recorder_.progress();
    if (now.written != last.written || now.saved != last.saved) last_change = Clock::now();
    last = now;
    if (seconds_since(last_change) < timeout_) continue;
    throw Error(ErrorCode::timeout, "",
                fmt::format("{}: the disk has taken nothing for {} s; {} steps are safe", what,
                            timeout_, now.steps_saved()));
  }
}

void FileSink::note_failure() {
  const Recorder::Progress progress = recorder_.progress();
  if (!progress.failure) return;
  faults_.set_standing(recording_stopped(
      *progress.failure, progress.saved ? std::optional(progress.saved->step) : std::nullopt));
}

}  // namespace oriel::inline client
