#pragma once

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "renderer/strips.hpp"

namespace oriel {

/// The pictures that the glass in these strips refracts. Each is its camera's whole picture, since
/// glass may show any part of it, and has fewer pixels if it must.
inline std::vector<Strip> backdrop_strips(const RenderJob& job, std::span<const Strip> strips) {
  std::vector<Strip> backdrops;
  for (const Strip& strip : strips) {
    Camera camera = job.cameras[strip.camera_index];
    const double pixels = static_cast<double>(camera.width) * camera.height;
    const double scale = std::min(std::sqrt(kMostSamples / pixels), 1.0);
    const auto shrink = [&](std::uint32_t& side, std::size_t row) {
      const auto shrunk = static_cast<std::uint32_t>(side * scale);
      const double ratio = static_cast<double>(shrunk) / std::exchange(side, shrunk);
      for (std::size_t i = 3 * row; i < 3 * row + 3; ++i) camera.K[i] *= ratio;
      camera.K[3 * row + 2] += (ratio - 1) / 2;
    };
    shrink(camera.width, 0);
    shrink(camera.height, 1);
    backdrops.push_back({.camera_index = strip.camera_index,
                         .camera = camera,
                         .rows = static_cast<int>(camera.height)});
  }
  return backdrops;
}

}  // namespace oriel
