#include "client_cpp/color/measurements.hpp"

#include <algorithm>
#include <cmath>
#include <glm/vec3.hpp>

#include "protocol/error.hpp"

namespace oriel::inline client {
namespace {

using glm::vec3;
#include "shaders/effects/chart.glsl"

/// Over the middle half of a cell, which leaves a margin for blurs.
template <class Value>
std::array<double, 3> patch_mean(const Camera& camera, const Array<Value>& pixels, int column,
                                 int row) {
  const std::size_t stride = pixels.size() / camera.width / camera.height;
  const auto span = [](int cell, std::uint32_t side, int cells) {
    const auto at = [&](double share) {
      return static_cast<std::size_t>(std::lround((cell + share) * side / cells));
    };
    return std::pair(at(0.25), at(0.75));
  };
  const auto [left, right] = span(column, camera.width, kChartColumns);
  const auto [top, bottom] = span(row, camera.height, kChartRows);
  std::array<double, 3> mean{};
  for (std::size_t y = top; y < bottom; ++y) {
    for (std::size_t x = left; x < right; ++x) {
      for (std::size_t i = 0; i < 3; ++i) mean[i] += pixels[(y * camera.width + x) * stride + i];
    }
  }
  for (double& sum : mean) sum /= static_cast<double>((right - left) * (bottom - top));
  return mean;
}

}  // namespace

std::vector<ChartPatch> measure_chart(const Frame& frame) {
  if (!frame.has(Channel::color) && !frame.has(Channel::linear)) {
    throw Error(ErrorCode::invalid_argument, "frame", "has neither color nor linear");
  }
  if (frame.camera.width < 4 * kChartColumns || frame.camera.height < 4 * kChartRows) {
    throw Error(ErrorCode::invalid_argument, "frame", "a chart needs 24x16 pixels or more");
  }
  std::vector<ChartPatch> patches;
  for (int row = 0; row < kChartRows; ++row) {
    for (int column = 0; column < kChartColumns; ++column) {
      const vec3 radiance = chart_radiance(column, row);
      ChartPatch& patch = patches.emplace_back(ChartPatch{{radiance.r, radiance.g, radiance.b}});
      if (frame.has(Channel::color))
        patch.color = patch_mean(frame.camera, frame.color(), column, row);
      if (frame.has(Channel::linear))
        patch.linear = patch_mean(frame.camera, frame.linear(), column, row);
    }
  }
  return patches;
}

std::vector<std::uint32_t> luminance_histogram(const Frame& frame, std::uint32_t bins, double low,
                                               double high) {
  if (bins < 1 || bins > 65536) throw Error(ErrorCode::out_of_range, "bins", "must be 1 to 65536");
  if (!(low < high) || !std::isfinite(high - low)) {
    throw Error(ErrorCode::out_of_range, "high", "must exceed low, and both must be finite");
  }
  std::vector<std::uint32_t> counts(bins);
  const Array<float> linear = frame.linear();
  for (std::size_t i = 0; i < linear.size(); i += 3) {
    const double luminance = 0.2126 * linear[i] + 0.7152 * linear[i + 1] + 0.0722 * linear[i + 2];
    const double bin = luminance > 0 ? (std::log2(luminance) - low) / (high - low) * bins : 0;
    ++counts[static_cast<std::size_t>(std::clamp(bin, 0.0, bins - 1.0))];
  }
  return counts;
}

}  // namespace oriel::inline client
