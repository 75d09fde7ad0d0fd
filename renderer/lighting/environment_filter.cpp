#include "renderer/lighting/environment_filter.hpp"

#include <algorithm>
#include <bit>
#include <glm/glm.hpp>
#include <numbers>

#include "protocol/parallel.hpp"

namespace oriel {
namespace {

constexpr double kHalfTurn = std::numbers::pi;
/// The level with an alpha of 1. Width times alpha is the same for all that are blurred.
constexpr int kRoughestWidth = 16;
constexpr int kWidestBlurred = 1024;
/// Wider lobes are summed whole at this width.
constexpr int kWholeLobeWidth = 128;
/// A lobe is a quarter of the lobe of twice its alpha, which is all of its tail, plus a core that
/// has died away at this many alphas.
constexpr double kCoreReach = 4.5;

/// Whose rows `fill(y, texels)` writes, on every core. They start at zero.
template <class Fill>
Panorama row_by_row(int width, Fill fill) {
  constexpr int kRowsAtOnce = 8;
  Panorama result{width, std::vector(static_cast<std::size_t>(width) * width / 2, glm::vec3(0))};
  run_shares(width / 2, kRowsAtOnce, [&](std::size_t first, std::size_t end) {
    for (std::size_t y = first; y < end; ++y) fill(static_cast<int>(y), &result.texels[y * width]);
  });
  return result;
}

/// Bilinear, wrapping from side to side.
Panorama resized(const glm::vec3* texels, glm::ivec2 from, int width) {
  const glm::vec2 ratio = glm::vec2(from) / glm::vec2(width, width / 2);
  return row_by_row(width, [&](int y, glm::vec3* result) {
    const float v = std::max((static_cast<float>(y) + 0.5F) * ratio.y - 0.5F, 0.0F);
    const int row = static_cast<int>(v);
    const glm::vec3* top = texels + static_cast<std::size_t>(row) * from.x;
    const glm::vec3* bottom = row + 1 < from.y ? top + from.x : top;
    for (int x = 0; x < width; ++x) {
      const float u = (static_cast<float>(x) + 0.5F) * ratio.x + 0.5F;
      const int after = static_cast<int>(u);
      const int left = after == 0 ? from.x - 1 : after - 1;
      const int right = after == from.x ? 0 : after;
      const float f = u - static_cast<float>(after);
      result[x] = glm::mix(glm::mix(top[left], top[right], f),
                           glm::mix(bottom[left], bottom[right], f), v - static_cast<float>(row));
    }
  });
}

/// To half the width, this is the mean of each four texels.
Panorama resized(const Panorama& image, int width) {
  return resized(image.texels.data(), {image.width, image.width / 2}, width);
}

/// The weight of light at an angle from the mirror direction.
double lobe(double cosine, double alpha) {
  const double spread = (1 - cosine) / 2 + (1 + cosine) / 2 * alpha * alpha;
  return std::max(cosine, 0.0) * alpha * alpha / (spread * spread);
}

/// The mean about each texel, weighted by a function of the angle's cosine out to `reach` radians.
/// The weights are the same all along a row, which makes it a sum of shifted rows.
template <class Weight>
Panorama convolved(const Panorama& image, double reach, Weight weight_at) {
  const int width = image.width;
  const double texel = 2 * kHalfTurn / width;
  const auto rows = static_cast<int>(reach / texel);
  const double least_cosine = std::cos(reach);
  const double edge = weight_at(least_cosine);
  return row_by_row(width, [&](int y, glm::vec3* result) {
    std::vector<glm::vec3> twice(2 * static_cast<std::size_t>(width));
    float* sum = &result->x;
    double total = 0;
    for (int row = std::max(y - rows, 0); row <= std::min(y + rows, width / 2 - 1); ++row) {
      const auto source = image.texels.begin() + static_cast<std::ptrdiff_t>(row) * width;
      std::copy_n(source, width, std::copy_n(source, width, twice.begin()));
      const double own = (y + 0.5) * texel;
      const double other = (row + 0.5) * texel;
      const double sine = std::sin(other);
      const double along = std::cos(own) * std::cos(other);
      const double across = std::sin(own) * sine;
      for (int shift = 0; shift <= width / 2; ++shift) {
        const double cosine = along + across * std::cos(shift * texel);
        if (cosine <= least_cosine) break;
        // Each shift is taken both ways, which at either end is the same texel.
        const double share = shift % (width / 2) == 0 ? 0.5 : 1;
        const auto weight = static_cast<float>(share * sine * (weight_at(cosine) - edge));
        const float* ahead = &twice[shift].x;
        const float* behind = &twice[width - shift].x;
        for (int i = 0; i < 3 * width; ++i) sum[i] += weight * (ahead[i] + behind[i]);
        total += 2 * double{weight};
      }
    }
    for (int i = 0; i < 3 * width; ++i) sum[i] /= static_cast<float>(total);
  });
}

Panorama whole_lobe(const Panorama& image, double alpha) {
  return convolved(image, kHalfTurn / 2, [alpha](double cosine) { return lobe(cosine, alpha); });
}

Panorama lobe_core(const Panorama& image) {
  const double alpha = static_cast<double>(kRoughestWidth) / image.width;
  return convolved(image, kCoreReach * alpha, [alpha](double cosine) {
    return lobe(cosine, alpha) - lobe(cosine, 2 * alpha) / 4;
  });
}

}  // namespace

FilteredEnvironment filter_environment(const TextureData& image, const std::stop_token& stop) {
  const auto width =
      static_cast<int>(std::clamp(std::bit_ceil(image.width), 2U * kWidestBlurred, 8192U));
  const float peak = *std::max_element(image.radiance.begin(), image.radiance.end());
  FilteredEnvironment result{.scale = std::ldexp(1.0F, std::ilogb(std::max(peak, 1e-20F)) - 14)};
  std::vector<Panorama>& levels = result.levels;
  levels.push_back(
      resized(image.radiance.as<glm::vec3>().data(), {image.width, image.height}, width));
  for (glm::vec3& texel : levels[0].texels) texel /= result.scale;
  while (levels.back().width > kWholeLobeWidth)
    levels.push_back(resized(levels.back(), levels.back().width / 2));
  if (stop.stop_requested()) return result;

  const Panorama coarse = std::move(levels.back());
  levels.pop_back();
  std::size_t next = levels.size();
  for (int target = kWholeLobeWidth; target >= kRoughestWidth; target /= 2) {
    // With an alpha of 1, the lobe is the cosine.
    result.irradiance = whole_lobe(coarse, static_cast<double>(kRoughestWidth) / target);
    levels.push_back(result.irradiance);
    while (levels.back().width > target)
      levels.back() = resized(levels.back(), levels.back().width / 2);
  }
  for (; levels[next - 1].width <= kWidestBlurred; --next) {
    const Panorama core = lobe_core(levels[next - 1]);
    Panorama& level = levels[next - 1] = resized(levels[next], core.width);
    for (std::size_t i = 0; i < core.texels.size(); ++i)
      level.texels[i] = glm::mix(core.texels[i], level.texels[i], 0.25F);
  }
  return result;
}

}  // namespace oriel
