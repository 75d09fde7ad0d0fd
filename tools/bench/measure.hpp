#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/status.hpp"

namespace oriel::bench {

inline constexpr auto kWorkloads = std::to_array<std::string_view>(
    {"pile_1k", "pile_10k", "meshes_256", "meshes_256_full", "sensors_64", "cold_start", "ingest",
     "viewers_32", "viewers_32_jpeg", "viewers_32_remote", "view_latency", "orbit", "slow_link",
     "frozen_viewer", "idle", "recording", "recording_daemon"});

/// Sets `first_frame` in the processes that cold_start times.
inline constexpr const char* kFirstFrameFlag = "--first-frame";

struct Options {
  std::string device = "auto";
  /// 0, as the peers write it, is one sample.
  int msaa = 0;
  double seconds = 3;
  /// Of the content and the pixels of the large workloads.
  double fraction = 1;
  /// Of the recordings that are made and sought in; 0 for what `seconds` gives.
  double gigabytes = 0;
  /// PATH=VALUE, over the workload's own settings.
  std::vector<std::string> assignments;
  /// The URDF file of the workload `robot`, which runs only if there is one.
  std::string robot;
  /// Empty to save no picture.
  std::string picture_folder;
  /// Measure nothing, but print the device's name as soon as pile_1k has pixels.
  bool first_frame = false;
};

/// Milliseconds a step.
struct Times {
  std::size_t count = 0;
  double median = 0;
  double min = 0;
  double max = 0;
};

Times summarise(std::vector<double> ms);

/// Repeats a step for so long, and at least five times.
Times time_steps(double seconds, const std::function<void()>& step);

struct Result {
  std::string workload;
  std::string device;
  /// One step at a time: from setting the poses until the pixels are in the caller's memory. For
  /// cold_start, from the start of the process; for ingest, until `commit` returns.
  Times times;
  /// The mean time between pictures with four captures in flight.
  std::optional<double> in_flight_ms;
  /// The renderer's own medians.
  std::vector<PassStatus> passes;
  /// Of ingest: what a lossless producer sustains, up to the end of its last flush.
  std::optional<double> poses_per_second;
  /// Of a workload with viewers or a recording, in place of the times, which then only count.
  std::vector<std::pair<std::string, double>> figures;
  std::string_view counted = "frames";
};

/// Runs the workloads, each against a fresh private daemon. If none is named it runs all, but the
/// large ones only on a GPU.
void measure(std::vector<std::string> workloads, const Options& options,
             const std::function<void(const Result&)>& report);

}  // namespace oriel::bench
