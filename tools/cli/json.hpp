// What `--json` prints.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "client_cpp/models/summary.hpp"
#include "protocol/recording/moment.hpp"
#include "tools/bench/measure.hpp"

namespace oriel::cli {

/// What `oriel info` says of a recording, beside what it says of its last step.
struct RecordingInfo {
  std::uint64_t bytes = 0;
  bool complete = false;
  Stretch all;
  /// The first ones, if there are very many.
  std::vector<Stretch> episodes;
};

/// What `oriel info` says.
struct FileInfo {
  using Lists = std::vector<std::pair<std::string, std::vector<std::string>>>;

  AssetSummary summary;
  Lists names;
  Lists report;
  std::optional<RecordingInfo> recording;
};

std::string json_text(const FileInfo& info);
/// One line, with the keys that the peers' benchmarks print.
std::string json_text(const bench::Result& result);

}  // namespace oriel::cli
