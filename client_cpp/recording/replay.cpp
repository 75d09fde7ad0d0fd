#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <numeric>

#include "client_cpp/recording.hpp"
#include "client_cpp/session.hpp"
#include "protocol/recording/reader.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {

struct Recording::State {
  /// Gives `work(reader)`, done as a slice of a wait, and reports the damage that it met.
  template <class Work>
  auto read(Work work) {
    std::optional<decltype(work(*reader))> result;
    run_slice(options.wait_hook, [&] {
      const std::lock_guard lock(mutex);
      if (!reader) throw Error(ErrorCode::disconnected, "", "the recording is closed");
      result = work(*reader);
      const std::vector<std::string> warnings = reader->warnings();
      for (; told < warnings.size(); ++told) warn(reader->file().name() + ": " + warnings[told]);
    });
    return std::move(*result);
  }

  const LocalOptions options;
  std::mutex mutex;
  std::optional<RecordingReader> reader;
  std::size_t told = 0;
  std::shared_ptr<Session> session;
  std::shared_ptr<Client> client;
  /// The step that the daemon has gone to.
  std::optional<std::uint64_t> shown;
};

namespace {

std::uint64_t index_for(const RecordingReader& reader, const SeekOptions& where) {
  const int given =
      int{where.time.has_value()} + int{where.step.has_value()} + int{where.index.has_value()};
  if (given > 1 || (given == 0 && !where.episode) || (where.index && where.episode)) {
    throw Error(ErrorCode::invalid_argument, "",
                "seek takes a time or a step, with or without an episode; or an index");
  }
  if (where.index) return *where.index;
  const Moment& now = reader.moment();
  const double time = where.time.value_or(-kForever);
  if (!where.step) {
    return reader.index_at(where.episode ? *where.episode : reader.episode_at(time, now.episode),
                           time);
  }
  if (!where.episode) return reader.index_of(now.run, *where.step);
  reader.index_at(*where.episode, time);  // which refuses an episode that there is not
  const Stretch episode = reader.episode(*where.episode).value_or(Stretch());
  const std::uint64_t index = reader.index_of(episode.last.run, *where.step);
  if (index >= episode.first.index && index <= episode.last.index) return index;
  throw Error(ErrorCode::out_of_range, "step",
              fmt::format("is {}, but episode {} has steps {} to {}", *where.step, *where.episode,
                          episode.first.step, episode.last.step));
}

}  // namespace

Recording open(const std::filesystem::path& path, const LocalOptions& options) {
  check_timeout(options.timeout);
  const auto state = std::make_shared<Recording::State>(options);
  run_slice(options.wait_hook, [&] { state->reader.emplace(path); });
  Recording recording(state);
  recording.rewind();
  return recording;
}

void Recording::rewind() const {
  state_->read([](RecordingReader& reader) { return reader.seek_index(0); });
}

Moment Recording::seek(const SeekOptions& where) const {
  return state_->read([&](RecordingReader& reader) {
    const std::uint64_t was = reader.moment().index;
    if (reader.seek_index(index_for(reader, where))) return reader.moment();
    reader.seek_index(was);
    throw Error(ErrorCode::malformed, reader.file().name(),
                fmt::format("that step is lost: {}", fmt::join(reader.warnings(), "; ")));
  });
}

bool Recording::next() const {
  return state_->read([](RecordingReader& reader) { return reader.next(); });
}

Moment Recording::moment() const {
  return state_->read([](const RecordingReader& reader) { return reader.moment(); });
}

std::shared_ptr<Client> Recording::scene() const {
  State& state = *state_;
  // By its descriptor, the daemon reads this very file, even if another has taken its name.
  auto [index, session, path] = state.read([&](const RecordingReader& reader) {
    // A forked child, such as a data loader's worker, needs a daemon of its own.
    if (state.session && !state.session->usable()) {
      state.session = nullptr;
      state.shown.reset();
    }
    return std::tuple(reader.moment().index, state.session,
                      fmt::format("/proc/{}/fd/{}", getpid(), reader.file().descriptor()));
  });
  if (!session) session = Session::local(state.options, {"replay", path});
  auto [client, shown] = state.read([&](const RecordingReader& /*reader*/) {
    if (!state.session) state.client = std::make_shared<Client>(state.session = session);
    session = state.session;
    return std::pair(state.client, std::exchange(state.shown, std::nullopt));
  });
  if (shown != index) session->ask<Done>(Seek{index}, "seek");
  state.read([&, index = index](const RecordingReader& /*reader*/) { return state.shown = index; });
  return client;
}

std::vector<std::uint32_t> Recording::ids(const std::string& name) const {
  return state_->read([&](const RecordingReader& reader) {
    std::optional<std::vector<std::uint32_t>> ids;
    reader.snapshot().version->nodes.for_each([&](Slot, const SceneNode& node) {
      if (node.name != name) return;
      ids.emplace(node.count);
      std::iota(ids->begin(), ids->end(), node.first_id);
    });
    if (ids) return *ids;
    throw Error(ErrorCode::unknown_name, "node", "this step has no node called " + in_quotes(name));
  });
}

Moment Recording::first() const {
  return state_->read([](const RecordingReader& reader) { return reader.first(); });
}

Moment Recording::last() const {
  return state_->read([](const RecordingReader& reader) { return reader.last(); });
}

std::vector<Stretch> Recording::episodes() const {
  return state_->read([](const RecordingReader& reader) { return reader.episodes(SIZE_MAX); });
}

std::vector<RecordedSeries> Recording::plots() const {
  return state_->read([](const RecordingReader& reader) {
    std::vector<RecordedSeries> all;
    for (const auto& [key, recorded] : reader.plots(0, reader.last().index)) {
      RecordedSeries& series = all.emplace_back(key[0], key[1]);
      for (const RecordedSample& sample : recorded) series.samples.push_back(sample.sample);
    }
    return all;
  });
}

void Recording::refresh() const {
  state_->read([](RecordingReader& reader) {
    reader.refresh();
    return true;
  });
}

std::vector<std::string> Recording::verify() const {
  return state_->read([&](const RecordingReader& reader) {
    reader.verify();
    std::vector<std::string> warnings = reader.warnings();
    state_->told = warnings.size();
    return warnings;
  });
}

bool Recording::complete() const {
  return state_->read([](const RecordingReader& reader) { return reader.complete(); });
}

void Recording::close() const {
  std::shared_ptr<Client> client;
  run_slice(state_->options.wait_hook, [&] {
    const std::lock_guard lock(state_->mutex);
    state_->reader.reset();
    client = state_->client;
  });
  if (client) client->close();
}

}  // namespace oriel::inline client
