#include "client_cpp/materials/grass.hpp"

#include <glm/glm.hpp>
#include <numbers>
#include <random>

#include "protocol/checks.hpp"
#include "protocol/error.hpp"
#include "protocol/limits.hpp"

namespace oriel::inline client {
namespace {

constexpr std::uint32_t kBladeVertices = 5;

void require_positive(double value, const char* argument) {
  if (value > 0 && value <= kMaxCoordinate) return;
  throw Error(ErrorCode::out_of_range, argument, "must be above 0 and finite");
}

void append(std::vector<float>& rows, const glm::vec3& row) {
  rows.insert(rows.end(), {row.x, row.y, row.z});
}

}  // namespace

GrassPatch::GrassPatch(const std::array<double, 2>& size, std::uint32_t blades,
                       const GrassOptions& options) {
  for (const double side : size) require_positive(side, "size");
  require_positive(blades, "blades");
  require_positive(options.height, "height");
  require_positive(options.width, "width");
  check_limit(blades, kMaxMeshVertices / kBladeVertices, "blades", "blades");

  // The standard fixes this engine's numbers, but not those of its distributions.
  std::mt19937 engine(options.seed);
  const auto between = [&](double low, double high) {
    return glm::mix(low, high, std::ldexp(engine(), -32));
  };
  std::vector<float> vertices;
  std::vector<float> normals;
  std::vector<float> colors;
  std::vector<std::uint32_t> faces;
  for (std::uint32_t at = 0; at < blades * kBladeVertices; at += kBladeVertices) {
    const glm::dvec3 root{between(-0.5, 0.5) * size[0], between(-0.5, 0.5) * size[1], 0};
    const double heading = between(0, 2 * std::numbers::pi);
    const glm::dvec3 ahead(std::cos(heading), std::sin(heading), 0);
    const glm::dvec3 across(-ahead.y, ahead.x, 0);
    const double height = between(0.55, 1) * options.height;
    const double lean = between(0.1, 0.6);
    const glm::dvec3 tint{between(0.65, 1), between(0.85, 1), between(0.65, 1)};
    // How far up, and how far across.
    for (const auto [up, side] :
         {std::array{0.0, 0.5}, {0.0, -0.5}, {0.55, 0.38}, {0.55, -0.38}, {1.0, 0.0}}) {
      const glm::dvec3 spine = glm::dvec3(0, 0, up) + ahead * (lean * up * up);
      append(vertices, root + height * spine + side * options.width * across);
      append(normals, glm::dvec3(0, 0, 2 * lean * up) - ahead);
      append(colors, tint * glm::mix(0.35, 1.0, up));
    }
    for (const std::uint32_t corner : {0, 1, 3, 0, 3, 2, 2, 3, 4}) faces.push_back(at + corner);
  }
  const ArrayView rgb(colors.data(), NumberType::f32, colors.size() / 3, 3, 12, 4);
  geometry = Mesh(vertices, faces, {.normals = normals, .colors = rgb}).geometry;
}

}  // namespace oriel::inline client
