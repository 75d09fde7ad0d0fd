#include "protocol/recording/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <mutex>

#include "protocol/error.hpp"
#include "protocol/recording/stored_fields.hpp"
#include "protocol/recording/stored_resources.hpp"
#include "protocol/recording/walk.hpp"
#include "protocol/resource_store.hpp"

namespace oriel {

using recording::Boundary;
using recording::PageFile;
using recording::PageHeader;
using recording::RecordKind;
using recording::StoredStep;

namespace {

constexpr std::size_t kCachedResourceBytes = std::size_t{64} << 20;
constexpr std::size_t kRememberedOffsets = std::size_t{1} << 18;
/// Decoding this much is about as quick as a keyframe, and leaves the device less to upload.
constexpr std::uint64_t kWalkBytes = std::uint64_t{1} << 20;

/// `read(content)` of a record, or nothing if it is damaged or makes no sense.
template <class Read>
auto read_record(const PageFile& file, std::uint64_t offset, RecordKind kind, Read read)
    -> std::optional<decltype(read(Bytes()))> {
  const std::optional<PageHeader> record = file.record_at(offset, kind);
  const std::optional<Bytes> content = record ? file.content(*record) : std::nullopt;
  try {
    if (content) return read(*content);
  } catch (const Error& error) {
    file.refuse(offset, error.what());
  }
  return {};
}

std::optional<Stretch> stretch_where(const PageFile& file, std::uint64_t Moment::* member,
                                     std::uint64_t number) {
  const auto first = find_boundary(file, [&](auto& at) { return at.*member < number; }).after;
  const auto last = find_boundary(file, [&](auto& at) { return at.*member <= number; }).before;
  if (!first || !last || first->index > last->index) return {};
  return Stretch{*first, *last};
}

double with_tolerance(double time) { return time + std::min(1e-10 * std::abs(time), 1e-7); }

bool has_gap(const Boundary& boundary) {
  return boundary.after &&
         boundary.after->index != (boundary.before ? boundary.before->index + 1 : 0);
}

}  // namespace

struct RecordingReader::Shared {
  explicit Shared(PageFile opened) : file(std::move(opened)) {}

  std::optional<Resource> fetch(const PageFile& from, std::uint64_t offset) {
    // Held while it is read, since other readers are likely to want the same.
    const std::lock_guard lock(mutex);
    if (const auto known = hashes.find(offset); known != hashes.end()) {
      if (!known->second) return {};
      if (auto found = resources.find(*known->second)) return resources.add(*found);
    }
    const auto resource = read_record(from, offset, RecordKind::resource, [](const Bytes& bytes) {
      recording::UnitReader unit(bytes);
      return recording::read_resource(unit, unit.root<stored::Resource>());
    });
    if (hashes.size() >= kRememberedOffsets) hashes.clear();
    hashes[offset] = resource ? std::optional(hash_of(*resource)) : std::nullopt;
    if (resource) return resources.add(*resource);
    from.warn(fmt::format("the mesh or texture at byte {} is lost, and is left out", offset));
    return {};
  }

  /// As it was opened.
  const PageFile file;
  FormerDefaults defaults;
  Moment first;

  std::mutex mutex;
  ResourceStore resources{kCachedResourceBytes};
  /// By offset; none for a resource that is lost.
  std::map<std::uint64_t, std::optional<Hash>> hashes;
};

struct RecordingReader::State {
  explicit State(Shared& shared) : shared(shared), file(shared.file) { rewind(); }

  TransitionDecoder new_decoder() {
    return TransitionDecoder(
        {.fetch = [this](std::uint64_t offset) { return shared.fetch(file, offset); },
         .warn = [this](const std::string& warning) { file.warn(warning); },
         .defaults = shared.defaults});
  }

  void rewind() {
    walk = {};
    waiting.clear();
    moment.reset();
    decoder = new_decoder();
  }

  bool load(const PageHeader& loaded) {
    waiting = read_steps(file, loaded).value_or(std::vector<StoredStep>());
    std::ranges::reverse(waiting);
    record = loaded;
    return !waiting.empty();
  }

  /// The step that `take` would go to.
  const Moment* peek() {
    if (waiting.empty()) walk.next(file, [this](const PageHeader& next) { return load(next); });
    return waiting.empty() ? nullptr : &waiting.back().moment;
  }

  bool take() {
    const StoredStep step = std::move(waiting.back());
    waiting.pop_back();
    try {
      if (record.kind == RecordKind::keyframe) decoder = new_decoder();
      snapshot = decoder.decode(step.transition);
      moment = step.moment;
      return true;
    } catch (const Error& error) {
      waiting.clear();
      walk.break_after(moment);
      if (error.code() == ErrorCode::io) throw;
      file.refuse(record.record, error.what());
      return false;
    }
  }

  /// Goes to the newest keyframe that can be read, from this one back; or else to the start.
  void go_back(std::uint64_t offset) {
    while (offset != 0) {
      const std::optional<PageHeader> keyframe = file.record_at(offset, RecordKind::keyframe);
      rewind();
      if (keyframe && load(*keyframe) && take()) {
        walk = recording::Walk(*keyframe);
        return;
      }
      const std::optional<PageHeader> before = file.page_before(offset);
      offset = before ? before->keyframe : 0;
    }
    rewind();
  }

  Shared& shared;
  PageFile file;
  recording::Walk walk;
  TransitionDecoder decoder;
  /// The steps that are left of a record, last first.
  PageHeader record;
  std::vector<StoredStep> waiting;
  std::optional<Moment> moment;
  Snapshot snapshot;
};

bool is_recording(const std::filesystem::path& path) {
  if (path.extension() == ".oriel") return true;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  std::array<char, recording::kFileMagic.size()> start{};
  std::ifstream(path, std::ios::binary).read(start.data(), start.size());
  return start == recording::kFileMagic;
}

RecordingReader::RecordingReader(const std::filesystem::path& path, const Limits& limits)
    : shared_(std::make_shared<Shared>(PageFile(path, limits))) {
  const PageFile& file = shared_->file;
  const auto first = find_boundary(file, [](const Moment&) { return false; }).after;
  if (!first || !file.tail()->follows_a_step()) {
    throw Error(ErrorCode::malformed, file.name(), "is a recording with no step in it");
  }
  shared_->first = *first;
  shared_->defaults = read_record(file, sizeof(recording::FileHeader), RecordKind::defaults,
                                  recording::read_defaults)
                          .value_or(FormerDefaults());
  state_ = std::make_unique<State>(*shared_);
}

RecordingReader::RecordingReader(std::shared_ptr<Shared> shared)
    : shared_(std::move(shared)), state_(std::make_unique<State>(*shared_)) {}

RecordingReader::~RecordingReader() = default;
RecordingReader::RecordingReader(RecordingReader&&) noexcept = default;
RecordingReader& RecordingReader::operator=(RecordingReader&&) noexcept = default;

RecordingReader RecordingReader::fork() const { return RecordingReader(shared_); }

void RecordingReader::refresh() {
  PageFile grown = file();
  grown.refresh();
  // Someone may have cut it short or written over it.
  if (grown.tail() && grown.tail()->follows_a_step()) state_->file = std::move(grown);
}

const PageFile& RecordingReader::file() const { return state_->file; }
const Moment& RecordingReader::first() const { return shared_->first; }
const Moment& RecordingReader::last() const { return file().tail()->last; }
const Moment& RecordingReader::moment() const { return state_->moment.value(); }
const Snapshot& RecordingReader::snapshot() const { return state_->snapshot; }
bool RecordingReader::complete() const { return file().tail()->kind == RecordKind::end; }
std::vector<std::string> RecordingReader::warnings() const { return file().warnings(); }

std::optional<Stretch> RecordingReader::episode(std::uint64_t number) const {
  return stretch_where(file(), &Moment::episode, number);
}

std::vector<Stretch> RecordingReader::episodes(std::size_t limit) const {
  std::vector<Stretch> all;
  for (std::optional<Moment> start = first(); start && all.size() < limit;) {
    const auto [before, after] = find_boundary(file(), [&](const Moment& at) {
      return at.episode <= start->episode || at.index <= start->index;
    });
    all.push_back({*start, before.value_or(*start)});
    start = after;
  }
  return all;
}

std::optional<Stretch> RecordingReader::run(std::uint64_t number) const {
  return stretch_where(file(), &Moment::run, number);
}

std::uint64_t RecordingReader::episode_at(double time, std::uint64_t near) const {
  const double latest = with_tolerance(time);
  const std::optional<Stretch> own = episode(near);
  if (!own || (own->first.time <= latest && time <= own->last.time)) return near;
  const Boundary found = find_boundary(file(), [&](const Moment& at) { return at.time <= latest; });
  if (!found.before) return first().time < own->first.time ? first().episode : near;
  return found.after || last().time > own->last.time ? found.before->episode : near;
}

std::uint64_t RecordingReader::index_at(std::uint64_t episode, double time) const {
  if (std::isnan(time)) throw Error(ErrorCode::out_of_range, "time", "is NaN; expected seconds");
  if (episode < first().episode || episode > last().episode) {
    throw Error(ErrorCode::out_of_range, "episode",
                fmt::format("is {}, but the recording has episodes {} to {}", episode,
                            first().episode, last().episode));
  }
  const double latest = with_tolerance(time);
  const Boundary found = find_boundary(file(), [&](const Moment& at) {
    return at.episode < episode || (at.episode == episode && at.time <= latest);
  });
  if (!found.before) return 0;
  const bool stays =
      found.before->episode == episode && (!has_gap(found) || found.before->time >= time);
  return found.before->index + (stays ? 0 : 1);
}

std::uint64_t RecordingReader::index_of(std::uint64_t number, std::uint64_t step) const {
  const Boundary found = find_boundary(file(), [&](const Moment& at) {
    return std::pair(at.run, at.step) < std::pair(number, step);
  });
  if (found.after && found.after->run == number && found.after->step == step) {
    return found.after->index;
  }
  if (has_gap(found)) return found.after->index - 1;
  const Stretch all = run(number).value_or(Stretch());
  throw Error(ErrorCode::out_of_range, "step",
              fmt::format("{} was not recorded; this run has steps from {} to {}", step,
                          all.first.step, all.last.step));
}

bool RecordingReader::seek_index(std::uint64_t index) {
  if (index > last().index) {
    throw Error(ErrorCode::out_of_range, "index",
                fmt::format("is {}, but the recording has {} steps", index, last().index + 1));
  }
  State& state = *state_;
  const bool ahead = state.moment && state.moment->index <= index;
  if (!ahead || index > state.moment->index + 1 + state.waiting.size()) {
    const auto page = file().last_page([&](const Moment& at) { return at.index <= index; });
    const std::uint64_t keyframe = page ? page->keyframe : 0;
    if (!ahead || keyframe > state.walk.offset() + kWalkBytes) state.go_back(keyframe);
  }
  while (!state.moment || state.moment->index < index) {
    const Moment* next = state.peek();
    if (next == nullptr || (state.moment && next->index > index)) break;
    state.take();
  }
  if (state.moment) return state.moment->index == index;
  const std::vector<std::string> all = warnings();
  throw Error(ErrorCode::malformed, file().name(),
              "none of its steps can be read" + (all.empty() ? "" : ": " + all.front()));
}

bool RecordingReader::next() {
  while (state_->peek() != nullptr) {
    if (state_->take()) return true;
  }
  return false;
}

RecordedPlots RecordingReader::plots(std::uint64_t first, std::uint64_t last, bool recent) const {
  return recording::read_plots(file(), first, last, recent);
}

void RecordingReader::verify() const {
  const auto is_sound = [&](const PageHeader& record) { return file().stored(record).has_value(); };
  for (recording::Walk walk; walk.next(file(), is_sound, is_sound);) {
  }
  const std::uint64_t end = file().tail()->record_end();
  if (end < file().size()) {
    file().warn(
        fmt::format("cut short or damaged from byte {} on, after step {}", end, last().step));
  }
}

}  // namespace oriel
