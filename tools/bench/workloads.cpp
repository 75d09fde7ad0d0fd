#include "tools/bench/workloads.hpp"

#include <algorithm>
#include <cassert>
#include <glm/glm.hpp>
#include <random>

namespace oriel::bench {
namespace {

/// A box's half extent, and a sphere's radius.
constexpr double kHalf = 0.1;
constexpr std::array<Point, 8> kColors{{{.9, .2, .2},
                                        {.2, .8, .3},
                                        {.2, .4, .9},
                                        {.9, .8, .2},
                                        {.8, .3, .8},
                                        {.2, .8, .8},
                                        {.95, .55, .15},
                                        {.9, .9, .9}}};

/// Bodies float in a box `side` metres wide and `top` high.
struct Recipe {
  std::string_view name;
  std::size_t bodies = 0;
  double side = 0;
  double top = 0;
  bool knots = false;
  bool full_meshes = false;
  bool sensors = false;
};

constexpr std::array kRecipes{
    Recipe{"pile_1k", 1000, 6, 3},
    Recipe{"pile_2400", 2400, 8, 3},
    Recipe{"pile_10k", 10000, 14, 5},
    Recipe{.name = "meshes_256", .bodies = 256, .side = 6, .top = 3, .knots = true},
    Recipe{.name = "meshes_256_full",
           .bodies = 256,
           .side = 6,
           .top = 3,
           .knots = true,
           .full_meshes = true},
    Recipe{.name = "sensors_64", .bodies = 200, .side = 4, .top = 2, .sensors = true},
};

void append(std::vector<double>& rows, glm::dvec3 row) {
  rows.insert(rows.end(), {row.x, row.y, row.z});
}

/// A (2, 3) torus knot of 20,000 triangles, about 0.45 m across.
Shape knot() {
  constexpr std::uint32_t kRings = 500;
  constexpr std::uint32_t kSides = 20;
  const auto centre = [](double ring) {
    const double t = ring * kTurn / kRings;
    const double r = 2 + std::cos(3 * t);
    return 0.065 * glm::dvec3(r * std::cos(2 * t), r * std::sin(2 * t), std::sin(3 * t));
  };
  const auto at = [](std::uint32_t i, std::uint32_t j) { return i % kRings * kSides + j % kSides; };
  std::vector<double> vertices;
  std::vector<double> normals;
  std::vector<std::uint32_t> faces;
  for (std::uint32_t i = 0; i < kRings; ++i) {
    const glm::dvec3 middle = centre(i);
    const glm::dvec3 tangent = glm::normalize(centre(i + 1.0) - centre(i - 1.0));
    const glm::dvec3 u = glm::normalize(glm::cross(tangent, {0, 0, 1}));
    for (std::uint32_t j = 0; j < kSides; ++j) {
      const double angle = j * kTurn / kSides;
      const glm::dvec3 normal = std::cos(angle) * u + std::sin(angle) * glm::cross(u, tangent);
      append(vertices, middle + 0.03 * normal);
      append(normals, normal);
      faces.insert(faces.end(), {at(i, j), at(i + 1, j), at(i + 1, j + 1),  //
                                 at(i, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return Mesh(vertices, faces, {.normals = normals});
}

/// A body that sways about a random centre and spins about a random axis.
void add_body(Group& group, const Point& color, const Recipe& recipe, std::mt19937_64& random) {
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  std::normal_distribution<double> normal;
  const double reach = recipe.side / 2 - 0.1;
  const glm::dvec3 centre{uniform(-reach, reach), uniform(-reach, reach),
                          uniform(0.3, recipe.top - 0.1)};
  const glm::dvec3 sway{uniform(0, kTurn), uniform(0, kTurn), uniform(0, kTurn)};
  const glm::dvec3 axis =
      glm::normalize(glm::dvec3{normal(random), normal(random), normal(random)});
  const double spin = uniform(0, kTurn);
  group.rgb.insert(group.rgb.end(), color.begin(), color.end());
  for (std::size_t k = 0; k < kPoseFrames; ++k) {
    const double t = static_cast<double>(k) * kTurn / kPoseFrames;
    append(group.xyz[k], centre + 0.1 * glm::sin(t + sway));
    group.wxyz[k].push_back(std::cos((t + spin) / 2));
    append(group.wxyz[k], std::sin((t + spin) / 2) * axis);
  }
}

std::vector<Camera> cameras(const Recipe& recipe) {
  const Point target{0, 0, recipe.top / 4};
  if (!recipe.sensors) {
    return {Camera::look_at({0.9 * recipe.side, -1.3 * recipe.side, 0.95 * recipe.side}, target)};
  }
  std::vector<Camera> ring;
  for (int i = 0; i < 64; ++i) {
    const double angle = i * kTurn / 64;
    ring.push_back(
        Camera::look_at({6 * std::cos(angle), 6 * std::sin(angle), 3}, target, 45, {128, 128}));
  }
  return ring;
}

}  // namespace

Workload make_workload(std::string_view name) {
  const auto* recipe = std::ranges::find(kRecipes, name, &Recipe::name);
  assert(recipe != kRecipes.end());
  Workload workload{.ground = 2 * recipe->side,
                    .cameras = cameras(*recipe),
                    .channels = {Channel::color},
                    .settings = {{"preset", "balanced"}, {"sun.direction", {-0.4, 0.3, -1}}}};
  if (recipe->sensors) workload.channels.add(Channel::depth);
  if (recipe->full_meshes) workload.settings["geometry.lod_error"] = 0;
  if (recipe->knots) {
    workload.groups = {{knot()}};
  } else {
    workload.groups = {{Box({2 * kHalf, 2 * kHalf, 2 * kHalf})}, {Sphere(kHalf)}};
  }
  std::mt19937_64 random(1);
  for (std::size_t i = 0; i < recipe->bodies; ++i) {
    add_body(workload.groups[i % workload.groups.size()], kColors[i / 2 % kColors.size()], *recipe,
             random);
  }
  return workload;
}

}  // namespace oriel::bench
