#include "renderer/effects/sky_axes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace oriel {
namespace {

/// Cells of equal area: rows by height from the top, and columns by longitude. The lower half of
/// the rows mirrors the upper.
constexpr int kColumns = 128;
constexpr int kRows = 64;

glm::vec3 sky_direction_at(float column, float row) {
  const float z = 1 - 2 * row / kRows;
  const float longitude = 2 * glsl::kPi * (0.5F - column / kColumns);
  return {glm::vec2(std::cos(longitude), std::sin(longitude)) * std::sqrt(1 - z * z), z};
}

int opposite(int cell) {
  return (kRows - 1 - cell / kColumns) * kColumns + (cell + kColumns / 2) % kColumns;
}

/// Each cell's mean radiance, in the environment's own frame.
std::vector<glm::vec3> cell_radiances(const Settings& settings) {
  const EnvironmentSettings& environment = settings.environment;
  const TextureData* image =
      settings.background.mode == BackgroundMode::image ? nullptr : environment.image.get();
  std::vector<glm::vec3> cells;
  for (int row = 0; row < kRows; ++row) {
    if (image == nullptr) {
      const float down = (static_cast<float>(row) + 0.5F) / kRows;
      cells.insert(cells.end(), kColumns,
                   glm::mix(environment.sky_color, environment.ground_color, down));
      continue;
    }
    const auto row_at = [&](int edge) {
      return static_cast<std::size_t>(std::acos(1 - 2.0 * edge / kRows) / std::numbers::pi *
                                      image->height);
    };
    const std::size_t top = row_at(row);
    const std::size_t bottom = std::max(row_at(row + 1), top + 1);
    for (std::size_t column = 0; column < kColumns; ++column) {
      const std::size_t left = column * image->width / kColumns;
      const std::size_t right = std::max((column + 1) * image->width / kColumns, left + 1);
      glm::dvec3 sum(0);
      for (std::size_t y = top; y < bottom; ++y) {
        for (std::size_t x = left; x < right; ++x) {
          const float* texel = &image->radiance[3 * (y * image->width + x)];
          sum += glm::dvec3(texel[0], texel[1], texel[2]);
        }
      }
      cells.emplace_back(sum / static_cast<double>((bottom - top) * (right - left)));
    }
  }
  return cells;
}

/// Sobol's sequence in two dimensions: each aligned run of a power of two is stratified.
glm::dvec2 sobol(unsigned index) {
  glm::uvec2 bits(0);
  for (glm::uvec2 step(1U << 31); index != 0; index >>= 1) {
    if ((index & 1) != 0) bits ^= step;
    step = {step.x >> 1, step.y ^ step.y >> 1};
  }
  // Scrambled, so that no axis lies in a coordinate plane, as so many faces do.
  return glm::dvec2(bits ^ glm::uvec2(0x5a3c96e1, 0x9e3779b9)) / 4294967296.0;
}

/// The place, from 0 to their number, at which a share of the weights lies before it.
float place_among(std::span<const double> weights, double share) {
  double left = share * std::accumulate(weights.begin(), weights.end(), 0.0);
  std::size_t index = 0;
  for (; index + 1 < weights.size() && left >= weights[index]; ++index) left -= weights[index];
  return static_cast<float>(static_cast<double>(index) + std::min(left / weights[index], 0.999));
}

}  // namespace

std::vector<glm::vec4> sky_axes(const Settings& settings, const glm::mat3& frame, int count) {
  std::vector<glm::vec3> cells = cell_radiances(settings);
  const auto level = [&](int cell) {
    return (double{cells[cell].r} + cells[cell].g + cells[cell].b) / 3;
  };
  double mean = 0;
  for (int cell = 0; cell < kRows * kColumns; ++cell) mean += level(cell) / (kRows * kColumns);
  // A trace of white keeps every colour's share defined.
  for (glm::vec3& cell : cells)
    cell = mean > 0 ? glm::vec3(glm::dvec3(cell) / mean + 1e-3) : glm::vec3(1);

  // For an axis through the upper half, relative to an even spread.
  std::vector<double> densities(kRows / 2 * kColumns);
  std::vector<double> row_sums(kRows / 2);
  for (int cell = 0; cell < std::ssize(densities); ++cell) {
    densities[cell] = 0.5 + (level(cell) + level(opposite(cell))) / 4;
    row_sums[cell / kColumns] += densities[cell];
  }
  std::vector<glsl::SkyAxis> axes;
  for (int i = 0; i < count; ++i) {
    const glm::dvec2 random = sobol(i);
    const float row = place_among(row_sums, random.x);
    const int first = static_cast<int>(row) * kColumns;
    const float column = place_among(std::span(densities).subspan(first, kColumns), random.y);
    const int cell = first + static_cast<int>(column);
    axes.push_back({.forward = frame * sky_direction_at(column, row),
                    .solid_angle = static_cast<float>(2 * glsl::kPi / (count * densities[cell])),
                    .sky_ahead = {cells[cell], 0},
                    .sky_behind = {cells[opposite(cell)], 0}});
  }

  std::vector<glm::vec4> texels;
  for (const glsl::SkyAxis& axis : axes)
    texels.insert(texels.end(),
                  {{axis.forward, axis.solid_angle}, axis.sky_ahead, axis.sky_behind});
  for (int cell = 0; cell < glsl::kAxisTableSide * glsl::kAxisTableSide; ++cell) {
    const glm::vec2 middle =
        glm::vec2(glm::ivec2(cell % glsl::kAxisTableSide, cell / glsl::kAxisTableSide)) + 0.5F;
    const glm::vec3 direction =
        glsl::unpack_normal(glm::packSnorm2x16(middle * (2.0F / glsl::kAxisTableSide) - 1.0F));
    const auto best = std::ranges::max_element(axes, {}, [&](const glsl::SkyAxis& axis) {
      return std::abs(glm::dot(axis.forward, direction));
    });
    texels.emplace_back(static_cast<float>(best - axes.begin()));
  }
  return texels;
}

}  // namespace oriel
