// Recording to a file, and replaying one: see docs/recording.md.
#pragma once

#include "client_cpp/client.hpp"
#include "protocol/recording/moment.hpp"

namespace oriel::inline client {

struct RecordOptions {
  /// Replace a file that is there, which is otherwise an error.
  bool overwrite = false;
  /// Seconds that a call waits while the disk takes nothing.
  double timeout = 20;
  WaitHook wait_hook;
};

/// A scene whose steps go straight to a file. It has no daemon, and so no pictures.
Client record(const std::filesystem::path& path, const RecordOptions& options = {});

/// One of `time`, `step` and `index`, or an episode alone for its start.
struct SeekOptions {
  /// The last step at or before it, or else the episode's first.
  std::optional<double> time;
  /// As `commit` returned it.
  std::optional<std::uint64_t> step;
  /// By default the current one, unless the time or the step lies in another.
  std::optional<std::uint64_t> episode;
  std::optional<std::uint64_t> index;
};

/// What was logged under one name.
struct RecordedSeries {
  std::string producer;
  std::string name;
  std::vector<Sample> samples;
};

/// A place in a recording. Damage is reported on stderr when it is met.
class Recording {
 public:
  struct State;
  explicit Recording(std::shared_ptr<State> state) : state_(std::move(state)) {}

  /// Throws, and stays where it was, if there is no such step or it is lost.
  Moment seek(const SeekOptions& where) const;
  Moment seek(double time) const { return seek(SeekOptions{.time = time}); }
  /// Goes to the first step that is not lost.
  void rewind() const;
  /// Goes to the next step that is not lost. False at the end.
  bool next() const;
  Moment moment() const;
  std::uint64_t index() const { return moment().index; }
  std::uint64_t step() const { return moment().step; }
  double time() const { return moment().time; }
  std::uint64_t episode() const { return moment().episode; }

  /// As a `Client`'s, of the current step and with its settings.
  template <class Cameras = Framing>
  auto capture(const Cameras& cameras = {}, const CaptureOptions& options = {}) const {
    return scene()->capture(cameras, options);
  }
  template <class Cameras = Framing>
  Future capture_async(const Cameras& cameras = {}, const CaptureOptions& options = {}) const {
    return scene()->capture_async(cameras, options);
  }
  std::map<std::uint32_t, NamedInstance> names(const ArrayView& ids) const {
    return scene()->names(ids);
  }
  /// A client of a private daemon, which the first call starts, that shows the current step until
  /// this is called again. It takes pictures and answers `names`, but edits nothing.
  std::shared_ptr<Client> scene() const;
  /// Of a node at the current step.
  std::vector<std::uint32_t> ids(const std::string& node) const;

  /// Of what the file held when it was opened, or at the last `refresh`.
  Moment first() const;
  Moment last() const;
  /// In steps.
  std::uint64_t size() const { return last().index + 1; }
  std::vector<Stretch> episodes() const;
  std::vector<RecordedSeries> plots() const;
  void refresh() const;

  /// Tests the whole file, and gives the damage that it has.
  std::vector<std::string> verify() const;
  /// Whether its writer closed it, and nothing has been cut off since.
  bool complete() const;

  /// Stops the daemon and lets go of the file.
  void close() const;

 private:
  std::shared_ptr<State> state_;
};

/// It starts at the first step. The options are for the daemon that takes its pictures.
Recording open(const std::filesystem::path& path, const LocalOptions& options = {});

}  // namespace oriel::inline client
