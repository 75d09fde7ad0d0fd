#include "renderer/strips.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "protocol/lens.hpp"
#include "renderer/annotations/outline.hpp"
#include "renderer/effects/fxaa.hpp"
#include "renderer/effects/table.hpp"
#include "renderer/weather/shelter.hpp"

namespace oriel {
namespace {

/// What OpenGL promises.
constexpr std::size_t kMostLayers = 2048;

/// Cameras with equal keys can share a group.
auto key_of(const Camera& camera, int picture_height) {
  const bool lens = has_lens(camera);
  return std::tuple(camera.width, camera.height, picture_height,
                    lens ? camera.projection : Projection::pinhole,
                    lens ? camera.K : std::array<double, 9>{}, camera.distortion);
}

/// The rows that a strip needs beyond its own.
int margin_of(const RenderJob& job) {
  return std::max(job.settings.fxaa.enabled ? kFxaaReach : 0, outline_reach(job));
}

}  // namespace

std::vector<std::vector<Strip>> group_strips(const RenderJob& job) {
  const auto samples = static_cast<std::size_t>(job.settings.msaa.samples);
  // The ground's mirror and a survey take two for each camera.
  const bool doubled =
      job.settings.ground_reflection.enabled || ActiveEffects(job.settings).needs_survey();
  std::size_t most_layers = kMostLayers / (doubled ? 2 : 1);
  if (Shelter::is_needed(job.settings)) most_layers = Shelter::kMostCameras * samples;
  std::vector<std::vector<Strip>> groups;
  std::map<decltype(key_of({}, 0)), std::size_t> open_groups;
  for (std::size_t index = 0; index < job.cameras.size(); ++index) {
    const Camera& whole = job.cameras[index];
    const auto height = static_cast<int>(whole.height);
    const auto most_rows = static_cast<int>(kMostSamples / (samples * whole.width));
    const int margin = height <= most_rows ? 0 : margin_of(job);
    // A multiple of four, so that each strip of three-byte pixels starts on a word.
    const int step = height <= most_rows ? height : (most_rows - 2 * margin) / 4 * 4;
    for (int row = 0; row < height; row += step) {
      if (job.only_strip.value_or(row) != row) continue;
      Strip strip{index, whole, row, std::min(margin, row), std::min(step, height - row)};
      const int top = strip.top();
      strip.camera.height = std::min(row + strip.rows + margin, height) - top;
      strip.camera.K[5] -= top;

      const std::size_t capacity =
          std::min(kMostSamples / (std::size_t{whole.width} * strip.camera.height), most_layers) /
          samples;
      const auto [open, is_new] = open_groups.try_emplace(key_of(strip.camera, height));
      if (is_new || step < height || groups[open->second].size() >= capacity) {
        open->second = groups.size();
        groups.emplace_back();
      }
      groups[open->second].push_back(std::move(strip));
    }
  }
  return groups;
}

}  // namespace oriel
