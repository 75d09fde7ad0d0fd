#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "protocol/recording/reader.hpp"

namespace oriel::video {

/// A simulation time within one episode.
struct Cue {
  std::uint64_t episode = 0;
  double time = 0;
};

struct Episode {
  std::uint64_t number = 0;
  double start = 0;
  double end = 0;
  /// `start`; or its second time, if the scene was set up at 0 and its clock starts much later.
  double onset = 0;
  /// The mean time between its steps from `onset` on; 0 if they all have one time.
  double interval = 0;
};

/// A scene as a function of time. What it gives does not depend on what it was asked before.
class Footage {
 public:
  virtual ~Footage() = default;

  virtual Snapshot at(const Cue& cue) = 0;
  /// About damage that it has met.
  virtual std::vector<std::string> warnings() const { return {}; }
};

/// Nothing in it moves, while time goes on.
class StillFootage final : public Footage {
 public:
  explicit StillFootage(VersionPtr version) : version_(std::move(version)) {}

  Snapshot at(const Cue& cue) override;

 private:
  VersionPtr version_;
};

class RecordedFootage final : public Footage {
 public:
  explicit RecordedFootage(const std::filesystem::path& path) : reader_(path) {}

  std::uint64_t first_episode() const { return reader_.first().episode; }
  std::uint64_t last_episode() const { return reader_.last().episode; }
  std::optional<Episode> episode(std::uint64_t number);

  /// At a step's time, exactly that step; between two, interpolated. Outside the episode its
  /// nearest step holds, while time goes on. It is quickest for times that rise slowly.
  Snapshot at(const Cue& cue) override;
  std::vector<std::string> warnings() const override { return reader_.warnings(); }

 private:
  /// The last of the steps that have one time.
  struct Stop {
    Snapshot snapshot;
    double time = 0;
    /// No step is missing between this and the stop before.
    bool adjoins = true;
  };

  void seek(double time);
  void read_after();
  bool read_step();

  RecordingReader reader_;
  std::optional<Episode> episode_;
  Stop before_;
  std::optional<Stop> after_;
  /// The reader is at the episode's first step beyond those two.
  bool ahead_ = false;
  bool ahead_adjoins_ = true;
};

}  // namespace oriel::video
