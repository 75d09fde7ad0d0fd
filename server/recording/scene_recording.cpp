#include "server/recording/scene_recording.hpp"

#include <fcntl.h>
#include <spdlog/spdlog.h>

#include "protocol/text.hpp"
#include "server/daemon.hpp"

namespace oriel::server {
namespace {

/// Whatever a scene is called, this is one visible name within a folder.
std::string file_stem_for(std::string_view scene) {
  constexpr std::size_t kLongest = 200;
  std::string stem;
  for (const char letter : scene) {
    const bool continues_character = (letter & 0xC0) == 0x80;
    if (stem.size() >= kLongest && !continues_character) break;
    const bool special = std::string_view("/\\%").find(letter) != std::string_view::npos ||
                         (stem.empty() && (letter == '.' || letter == '-'));
    stem += special ? fmt::format("%{:02X}", int{letter}) : std::string(1, letter);
  }
  return stem;
}

Recorder::File create_next_free(const std::filesystem::path& folder, const std::string& stem) {
  for (std::uint64_t number = 0;; ++number) {
    auto path = folder / (number == 0 ? stem + ".oriel" : fmt::format("{}-{}.oriel", stem, number));
    FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file) return {std::move(file), std::move(path)};
    if (errno == EEXIST) continue;
    throw std::system_error(errno, std::generic_category(),
                            "cannot make " + printable(path.string(), 1000));
  }
}

}  // namespace

std::filesystem::path prepare_recording_folder(const std::filesystem::path& folder) {
  std::error_code error;
  // Recordings hold all that tokens guard. A folder that exists has the rights that its owner
  // chose.
  if (std::filesystem::create_directories(folder, error)) {
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, error);
  }
  if (!error && ::access(folder.c_str(), W_OK | X_OK) != 0)
    error = {errno, std::generic_category()};
  if (!error) return std::filesystem::absolute(folder);
  throw Error(
      ErrorCode::io, "record",
      fmt::format("cannot write in {}: {}", printable(folder.string(), 1000), error.message()));
}

RecordingReader Shelf::lend() {
  const std::lock_guard lock(mutex_);
  if (!reader_) reader_.emplace(path_, limits_);
  return reader_->fork();
}

void SceneRecording::start(Daemon& daemon, HostedScene& scene) {
  scene.recording = std::make_shared<SceneRecording>();
  scene.recording->limits_ = daemon.limits;
  // A producer may hold a recording that has failed for longer than its scene does, but never
  // for longer than the scene lives.
  const auto on_news = [&scene, weak = std::weak_ptr(scene.recording)] {
    if (const auto recording = weak.lock()) recording->take_news(scene);
  };
  scene.recording->recorder_ = std::make_unique<Recorder>(
      [folder = daemon.record_folder, stem = file_stem_for(scene.name)] {
        return create_next_free(folder, stem);
      },
      [&network = daemon.network, on_news] { network(on_news); });
}

void SceneRecording::replay(HostedScene& scene, const std::filesystem::path& path,
                            const Limits& limits) {
  auto recording = std::make_shared<SceneRecording>();
  recording->shelf_ = std::make_shared<Shelf>(path, limits);
  RecordingReader reader = recording->shelf_->lend();
  reader.seek_index(reader.last().index);
  recording->progress_ = {.path = path, .written = reader.last(), .saved = reader.last()};
  scene.show(reader.snapshot());
  scene.recording = std::move(recording);
}

void SceneRecording::add(Snapshot snapshot) {
  if (skipped_episodes_ == 0) {
    last_ = std::move(snapshot);
  } else {
    auto version = std::make_shared<SceneVersion>(*snapshot.version);
    version->episode -= skipped_episodes_;
    last_.advance(std::move(version));
  }
  steps_added_ = recorder_->add(last_);
}

void SceneRecording::note_step(const Author& author, std::uint64_t number) {
  last_steps_[author.first] = {author.second, number};
}

bool SceneRecording::has_step(const Author& author, std::uint64_t number) const {
  const auto found = last_steps_.find(author.first);
  return author.second != 0 && found != last_steps_.end() && found->second[0] == author.second &&
         number <= found->second[1];
}

void SceneRecording::log(const std::string& producer, const Samples& samples, bool reconnected) {
  for (Series series : samples.series) {
    std::uint64_t& next = logged_[{producer, series.name}];
    const std::uint64_t end = series.first + series.samples.size();
    if (reconnected && next > series.first) {
      series.samples.erase(series.samples.begin(),
                           series.samples.end() - std::ptrdiff_t(end - std::min(next, end)));
    }
    next = end;
    recorder_->log(producer, series);
  }
}

std::unique_ptr<Recorder> SceneRecording::finish(HostedScene& scene) {
  if (!recorder_) return nullptr;
  recorder_->finish();
  while (!recorder_->wait_until_saved(steps_added_, std::chrono::seconds(5))) {
    spdlog::warn("waiting for the disk to take the rest of {}", in_quotes(scene.name));
  }
  take_news(scene);
  return std::move(recorder_);
}

void SceneRecording::take_news(HostedScene& scene) {
  if (!recorder_) return;
  const Recorder::Progress before = std::exchange(progress_, recorder_->progress());
  if (!shelf_ && progress_.written) {
    shelf_ = std::make_shared<Shelf>(progress_.path, limits_);
    spdlog::info("recording {} to {}", in_quotes(scene.name),
                 printable(progress_.path.string(), 1000));
  }
  if (progress_.failure && !before.failure) {
    const auto safe = progress_.saved ? std::optional(progress_.saved->step) : std::nullopt;
    spdlog::error("{}", recording_stopped(*progress_.failure, safe).what());
  }
  for (SceneMember* member : scene.members) member->on_recorded();
}

}  // namespace oriel::server
