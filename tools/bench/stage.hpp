#pragma once

#include <string_view>
#include <vector>

#include "tools/bench/large.hpp"
#include "tools/bench/measure.hpp"
#include "tools/bench/workloads.hpp"

namespace oriel::bench {

/// The settings that the options ask for. Throws if they are not valid.
Patch settings_of(const Options& options);

/// A workload in a private daemon.
class Stage {
 public:
  Stage(std::string_view workload, const Options& options);

  const Client& scene() const { return scene_; }
  const Workload& workload() const { return workload_; }

  /// Sets every pose to that of the next step.
  void pose();
  /// Does that, and asks for its pictures.
  Future step();

 private:
  // First, so that the daemon starts while the workload is made.
  Client scene_;
  Workload workload_;
  std::vector<Node> nodes_;
  /// In place of those two, for a large workload.
  Advance advance_;
  std::size_t steps_ = 0;
};

/// Saves the frames, which are of one size, side by side in a square, if the options ask for it.
void save_sheet(const std::vector<Frame>& frames, std::string_view workload,
                const Options& options);

}  // namespace oriel::bench
