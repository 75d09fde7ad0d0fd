#include "client_cpp/povray/panorama.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <numbers>

namespace oriel::povray {
namespace {

using std::numbers::pi;

/// What is this many times as bright as the mean becomes a source, one in each cell of a grid.
constexpr double kBrightest = 8;
constexpr std::size_t kCellRows = 4;
constexpr std::size_t kCellColumns = 8;

double brightness(const glm::dvec3& color) { return std::max({color.r, color.g, color.b}); }

/// Calls `visit(texel, cell, direction, solid angle)`.
template <class Visit>
void for_each_texel(const TextureData& image, Visit visit) {
  for (std::size_t row = 0; row < image.height; ++row) {
    const double polar = pi * (static_cast<double>(row) + 0.5) / image.height;
    const double ring = std::sin(polar);
    const double height = std::cos(polar);
    const double angle = 4 * pi * ring * std::sin(pi / 2 / image.height) / image.width;
    for (std::size_t column = 0; column < image.width; ++column) {
      const double turn = pi - 2 * pi * (static_cast<double>(column) + 0.5) / image.width;
      visit(row * image.width + column,
            row * kCellRows / image.height * kCellColumns + column * kCellColumns / image.width,
            glm::dvec3(ring * std::cos(turn), ring * std::sin(turn), height), angle);
    }
  }
}

}  // namespace

Panorama::Panorama(const TextureData& whole) {
  std::vector<float> radiance(whole.radiance.begin(), whole.radiance.end());
  const auto at = [&](std::size_t texel) {
    return glm::dvec3(glm::make_vec3(&radiance[3 * texel]));
  };
  for_each_texel(whole, [&](std::size_t texel, std::size_t, const glm::dvec3&, double angle) {
    mean_radiance += at(texel) * angle / (4 * pi);
  });

  struct Excess {
    glm::dvec3 irradiance{0};
    glm::dvec3 directions{0};
    double weight = 0;
  };
  std::array<Excess, kCellRows * kCellColumns> cells;
  const double ceiling = kBrightest * brightness(mean_radiance);
  for_each_texel(whole,
                 [&](std::size_t texel, std::size_t cell, const glm::dvec3& toward, double angle) {
                   const glm::dvec3 color = at(texel);
                   if (brightness(color) <= ceiling) return;
                   const glm::dvec3 kept = color * ceiling / brightness(color);
                   const glm::dvec3 excess = (color - kept) * angle;
                   for (int i = 0; i < 3; ++i)
                     radiance[3 * texel + i] = static_cast<float>(kept[i]);
                   mean_radiance -= excess / (4 * pi);
                   cells[cell].irradiance += excess;
                   cells[cell].directions += brightness(excess) * toward;
                   cells[cell].weight += brightness(excess);
                 });
  for (const Excess& cell : cells) {
    if (cell.weight == 0) continue;
    // The directions within a cone have a mean length of (1 + cos(half its angle)) / 2.
    const double cosine = std::min(2 * glm::length(cell.directions) / cell.weight - 1, 1.0);
    sources.push_back(
        {glm::normalize(cell.directions), cell.irradiance, 2 * glm::degrees(std::acos(cosine))});
  }
  image = make_texture(
      {.width = whole.width, .height = whole.height, .radiance = Array(std::move(radiance))});
}

}  // namespace oriel::povray
