// Logged numbers have records of their own, each pointing to the one before, so that a plot's past
// is read without the poses between. Now and then a digest repeats the samples of the last records
// and points past them, which keeps the chain short.
#pragma once

#include <array>
#include <map>
#include <string>

#include "protocol/recording/page_file.hpp"
#include "protocol/recording/page_writer.hpp"
#include "protocol/steering.hpp"

namespace oriel {

/// Files hold this very layout.
struct RecordedSample {
  /// That of the step which committed it.
  std::uint64_t index = 0;
  Sample sample;
};

/// By producer and name, oldest first.
using RecordedPlots = std::map<std::array<std::string, 2>, std::vector<RecordedSample>>;

namespace recording {

class PlotWriter {
 public:
  void add(const RecordedPlots& plots);
  /// Appends what has been added, if anything.
  void write(PageWriter& pages);

 private:
  RecordedPlots unwritten_;
  std::uint64_t last_record_ = 0;
  /// All since the last digest.
  RecordedPlots recent_;
  std::size_t recent_records_ = 0;
  std::size_t recent_samples_ = 0;
  std::uint64_t last_digest_ = 0;
};

/// The samples of the steps with indices from `first` to `last`. With `recent`, it reads a bounded
/// amount, and may leave out the oldest.
RecordedPlots read_plots(const PageFile& file, std::uint64_t first, std::uint64_t last,
                         bool recent);

}  // namespace recording
}  // namespace oriel
