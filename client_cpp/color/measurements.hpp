#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "client_cpp/frame.hpp"

namespace oriel::inline client {

/// One patch of the calibration chart.
struct ChartPatch {
  /// Linear RGB, before exposure.
  std::array<double, 3> radiance{};
  /// The means over its middle, in each of these channels that the frame has.
  std::optional<std::array<double, 3>> color;
  std::optional<std::array<double, 3>> linear;
};

/// The 24 patches, row by row, of a frame that was taken with "calibration_chart.enabled".
std::vector<ChartPatch> measure_chart(const Frame& frame);

/// How many of the linear channel's pixels are in each of `bins` equal steps of log2(luminance),
/// from `low` to `high`. The end bins also count what lies beyond them.
std::vector<std::uint32_t> luminance_histogram(const Frame& frame, std::uint32_t bins = 64,
                                               double low = -10, double high = 6);

}  // namespace oriel::inline client
