#include "protocol/recording/recorder.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <csignal>
#include <system_error>

#include "protocol/checks.hpp"
#include "protocol/recording/node_parts.hpp"
#include "protocol/recording/writer.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

using namespace std::chrono_literals;

// Steps gather for so long, or up to so much, and are then written together.
constexpr auto kGatherTime = 100ms;
constexpr std::uint64_t kGatherBytes = std::uint64_t{1} << 20;
// With more unwritten the producer waits, which bounds what killing the process can lose.
constexpr auto kMaxLag = 400ms;
constexpr std::uint64_t kMaxQueuedBytes = std::uint64_t{64} << 20;
// A daemon's client keeps its steps until they are synced.
constexpr auto kSyncInterval = 250ms;
constexpr std::uint64_t kSyncBytes = std::uint64_t{16} << 20;
constexpr std::size_t kMaxWaitingSamples = 8 * kMaxSamples;

/// Roughly the memory that a version keeps alive beside the one before.
std::uint64_t bytes_added(const SceneVersion* before, const SceneVersion& now) {
  static const SceneVersion empty;
  static const SceneNode blank;
  const SceneVersion& old = before != nullptr ? *before : empty;
  std::uint64_t bytes = 2048;
  now.nodes.for_each_change(old.nodes, [&](Slot, const SceneNode* was, const SceneNode* node) {
    if (node == nullptr) return;
    if (was == nullptr) was = &blank;
    bytes += sizeof(SceneNode);
    const MeshPtr& mesh = node->geometry.mesh;
    if (mesh && mesh != was->geometry.mesh) bytes += size_bytes(mesh);
    recording::for_each_array(*node, *was,
                              [&](auto /*kind*/, const auto& array, const auto& other) {
                                if (!array.same_as(other)) bytes += array.span().size_bytes();
                              });
  });
  return bytes;
}

/// Signals are for the program's own threads. A file size limit then fails `write`, and kills
/// nothing.
void block_signals() {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

/// Gives the error's number. A pipe has nothing to sync.
int sync_data(const FileDescriptor& file) {
  return ::fdatasync(file.get()) == 0 || errno == EINVAL ? 0 : errno;
}

/// Without this a crash could lose the file's name. Some file systems cannot, and need not.
void sync_folder_of(const std::filesystem::path& path) {
  const FileDescriptor folder(::open(path.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  ::fsync(folder.get());
}

}  // namespace

Error recording_stopped(const std::string& failure, std::optional<std::uint64_t> safe) {
  return {ErrorCode::io, "",
          fmt::format(
              "the recording has stopped: {}; {}", failure,
              safe ? fmt::format("step {} is the last that is safe", *safe) : "no step is safe")};
}

Recorder::Recorder(std::function<File()> create, std::function<void()> on_progress)
    : on_progress_(std::move(on_progress)),
      writer_([this, create = std::move(create)] { write_all(create); }),
      syncer_([this] { sync_all(); }) {}

Recorder::~Recorder() { finish(); }

std::uint64_t Recorder::add(Snapshot snapshot) {
  const std::lock_guard lock(mutex_);
  if (finishing_ || writer_ended_) return ++added_;
  const std::uint64_t bytes = bytes_added(last_.get(), *snapshot.version);
  last_ = snapshot.version;
  queue_.push_back({std::move(snapshot), take_samples(*last_), bytes, Clock::now()});
  queued_bytes_ += bytes;
  if (queue_.size() == 1 || queued_bytes_ >= kGatherBytes) has_work_.notify_one();
  return ++added_;
}

void Recorder::log(const std::string& producer, const Series& series) {
  const std::lock_guard lock(mutex_);
  if (finishing_ || writer_ended_ || series.samples.empty()) return;
  std::deque<Sample>& waiting = samples_[{producer, series.name}];
  // Those of a producer that died before their steps came would hold up its successor's.
  if (!waiting.empty() && waiting.back().step > series.samples.front().step) waiting.clear();
  check_limit(waiting.size() + series.samples.size(), kMaxWaitingSamples,
              "samples ahead of their steps", "samples");
  waiting.insert(waiting.end(), series.samples.begin(), series.samples.end());
}

RecordedPlots Recorder::take_samples(const SceneVersion& version) {
  RecordedPlots plots;
  for (auto at = samples_.begin(); at != samples_.end();) {
    std::uint64_t step = UINT64_MAX;
    version.producers.for_each([&](Slot, const SceneProducer& producer) {
      if (producer.name == at->first[0]) step = producer.step;
    });
    std::deque<Sample>& waiting = at->second;
    for (; !waiting.empty() && waiting.front().step <= step; waiting.pop_front()) {
      plots[at->first].push_back({added_, waiting.front()});
    }
    at = waiting.empty() ? samples_.erase(at) : std::next(at);
  }
  return plots;
}

bool Recorder::full() const {
  const std::lock_guard lock(mutex_);
  return is_behind();
}

bool Recorder::is_behind() const {
  return !queue_.empty() && ((queued_bytes_ >= kMaxQueuedBytes && queue_.size() > 1) ||
                             Clock::now() > queue_.front().added + kMaxLag);
}

std::uint64_t Recorder::hurry() {
  const std::lock_guard lock(mutex_);
  hurried_ = added_;
  has_work_.notify_one();
  changed_.notify_all();
  return added_;
}

void Recorder::finish() {
  const std::lock_guard lock(mutex_);
  finishing_ = true;
  has_work_.notify_one();
}

Recorder::Progress Recorder::progress() const {
  const std::lock_guard lock(mutex_);
  return progress_;
}

bool Recorder::wait_for_room(Clock::duration limit) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, limit, [&] { return !is_behind(); });
}

bool Recorder::wait_until_saved(std::uint64_t steps, Clock::duration limit) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, limit,
                           [&] { return progress_.ended || progress_.steps_saved() >= steps; });
}

void Recorder::tell(std::unique_lock<std::mutex>& lock) {
  changed_.notify_all();
  lock.unlock();
  if (on_progress_) on_progress_();
  lock.lock();
}

void Recorder::write_all(const std::function<File()>& create) {
  block_signals();
  std::unique_lock lock(mutex_, std::defer_lock);
  try {
    file_ = create();
    RecordingWriter writer(file_.descriptor.get());
    lock.lock();
    progress_.path = file_.path;
    write_queue(writer, lock);
  } catch (const std::exception& error) {
    if (!lock) lock.lock();
    trouble_ = error.what();
  }
  queue_.clear();
  samples_.clear();
  last_ = nullptr;
  writer_ended_ = true;
  tell(lock);
}

void Recorder::write_queue(RecordingWriter& writer, std::unique_lock<std::mutex>& lock) {
  // Steps stay queued until they are in the file, so that `full` sees their age.
  for (std::size_t taken = 0; !trouble_;) {
    has_work_.wait(lock, [&] { return finishing_ || !queue_.empty(); });
    if (queue_.empty()) break;
    const Clock::time_point due = queue_.front().added + kGatherTime;
    if (taken == 0) {
      has_work_.wait_until(lock, due, [&] {
        return finishing_ || queued_bytes_ >= kGatherBytes || hurried_ > added_ - queue_.size();
      });
    }
    // A deque's elements stay where they are while others are added.
    const Queued& next = queue_[taken++];
    const bool is_last = taken == queue_.size() || next.added > due;
    lock.unlock();
    std::exception_ptr failure;
    try {
      writer.add(next.plots);
      writer.add(next.snapshot);
      if (is_last) writer.write();
    } catch (const std::exception&) {
      failure = std::current_exception();
    }
    lock.lock();
    const std::uint64_t before = progress_.written ? progress_.written->index + 1 : 0;
    progress_.written = writer.written();
    if (failure) std::rethrow_exception(failure);
    if (!progress_.written || progress_.written->index < before) continue;
    for (std::uint64_t index = before; index <= progress_.written->index; ++index, --taken) {
      queued_bytes_ -= queue_.front().bytes;
      unsynced_bytes_ += queue_.front().bytes;
      queue_.pop_front();
    }
    tell(lock);
  }
  if (trouble_) return;
  lock.unlock();
  writer.finish();
  lock.lock();
}

void Recorder::sync_all() {
  block_signals();
  std::unique_lock lock(mutex_);
  for (Clock::time_point next; !progress_.ended; next = Clock::now() + kSyncInterval) {
    changed_.wait(lock, [&] { return writer_ended_ || progress_.written != progress_.saved; });
    changed_.wait_until(lock, next, [&] {
      return writer_ended_ || hurried_ > progress_.steps_saved() || unsynced_bytes_ >= kSyncBytes;
    });
    const std::optional<Moment> written = progress_.written;
    const bool is_first = !progress_.saved;
    const bool is_last = writer_ended_;
    unsynced_bytes_ = 0;
    lock.unlock();
    const int error = file_.descriptor ? sync_data(file_.descriptor) : 0;
    if (file_.descriptor && is_first) sync_folder_of(file_.path);
    // Other machines, and a pipe's reader, wait for this.
    if (is_last) file_.descriptor = {};
    lock.lock();
    if (error == 0) progress_.saved = written;
    if (error != 0 && !trouble_) trouble_ = std::generic_category().message(error);
    // After a failed sync the kernel may have dropped pages, so a later success would prove
    // nothing.
    progress_.ended = is_last || error != 0;
    if (progress_.ended && trouble_) {
      progress_.failure =
          file_.path.empty()
              ? *trouble_
              : fmt::format("cannot write {}: {}", printable(file_.path.string(), 1000), *trouble_);
    }
    tell(lock);
  }
}

}  // namespace oriel
