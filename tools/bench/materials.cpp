#include "tools/bench/materials.hpp"

#include <glm/glm.hpp>
#include <random>

#include "client_cpp/materials/factories.hpp"
#include "client_cpp/materials/grass.hpp"
#include "tools/bench/workloads.hpp"

namespace oriel::bench {
namespace {

constexpr std::uint32_t kTextureSide = 256;

class Dice {
 public:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(engine_);
  }
  glm::dvec3 direction() {
    return glm::normalize(glm::dvec3{between(-1, 1), between(-1, 1), between(-1, 1)});
  }

 private:
  std::mt19937 engine_;
};

ImageSize shrunk(ImageSize size, double fraction) {
  for (std::uint32_t& side : size) side = std::lround(side * std::sqrt(std::max(fraction, 0.01)));
  return size;
}

/// `texel` gives RGBA from 0 to 1, for u and v.
template <class Texel>
TexturePtr paint(const Client& scene, Texel texel) {
  std::vector<std::array<std::uint8_t, 4>> pixels(std::size_t{kTextureSide} * kTextureSide);
  for (std::uint32_t i = 0; i < pixels.size(); ++i) {
    const glm::dvec2 uv = (glm::dvec2(i % kTextureSide, i / kTextureSide) + 0.5) / 256.0;
    const glm::dvec4 color = texel(uv.x, uv.y);
    for (int c = 0; c < 4; ++c) pixels[i][c] = static_cast<std::uint8_t>(255 * color[c]);
  }
  return scene.add_texture(pixels, {kTextureSide, kTextureSide});
}

/// Quadrilaterals, each with a whole image on it.
class Quads {
 public:
  void add(const std::array<glm::dvec3, 4>& corners) {
    const auto at = static_cast<std::uint32_t>(vertices_.size() / 3);
    for (const glm::dvec3& p : corners) vertices_.insert(vertices_.end(), {p.x, p.y, p.z});
    uv_.insert(uv_.end(), {0, 1, 1, 1, 1, 0, 0, 0});
    faces_.insert(faces_.end(), {at, at + 1, at + 2, at, at + 2, at + 3});
  }
  Shape mesh() const { return Mesh(vertices_, faces_, {.uv = uv_}); }

 private:
  std::vector<double> vertices_;
  std::vector<double> uv_;
  std::vector<std::uint32_t> faces_;
};

/// Cards that fill a ball.
Shape crown(int cards, double center_z, double radius, double card_size, Dice& dice) {
  Quads quads;
  for (int i = 0; i < cards; ++i) {
    const glm::dvec3 at =
        glm::dvec3(0, 0, center_z) + dice.direction() * radius * dice.between(0.4, 1);
    const glm::dvec3 up = dice.direction() * (card_size / 2);
    const glm::dvec3 right = glm::normalize(glm::cross(up, dice.direction())) * (card_size / 2);
    quads.add({at - right - up, at + right - up, at + right + up, at - right + up});
  }
  return quads.mesh();
}

Shape trunk(double height) {
  constexpr int kSides = 6;
  constexpr int kRings = 4;
  const auto at = [&](int side, int ring) {
    const double angle = kTurn * (side % kSides) / kSides;
    const double radius = 0.16 - 0.03 * ring;
    return glm::dvec3(radius * std::cos(angle), radius * std::sin(angle), height * ring / kRings);
  };
  Quads quads;
  for (int ring = 0; ring < kRings; ++ring) {
    for (int side = 0; side < kSides; ++side) {
      quads.add({at(side, ring), at(side + 1, ring), at(side + 1, ring + 1), at(side, ring + 1)});
    }
  }
  return quads.mesh();
}

/// A node with no shape, whose children are the parts of each plant.
Node scatter(const Client& scene, const std::string& name, double count, double side, Dice& dice) {
  std::vector<double> xyz;
  std::vector<double> wxyz;
  std::vector<double> scales;
  for (int i = 0; i < std::max(std::lround(count), 1L); ++i) {
    xyz.insert(xyz.end(), {dice.between(-side, side) / 2, dice.between(-side, side) / 2, 0});
    const double angle = dice.between(0, kTurn);
    wxyz.insert(wxyz.end(), {std::cos(angle), 0, 0, std::sin(angle)});
    scales.insert(scales.end(), 3, dice.between(0.7, 1.3));
  }
  return scene.add(name, Shape{}, {.xyz = xyz, .wxyz = wxyz, .scale = scales});
}

/// A solid about Z. Its outline of radii and heights runs from the axis out, up and back.
Shape turned_solid(const std::vector<glm::dvec2>& outline) {
  constexpr std::uint32_t kSides = 96;
  std::vector<double> vertices;
  std::vector<std::uint32_t> faces;
  for (std::uint32_t i = 0; i < outline.size() * kSides; ++i) {
    const glm::dvec2 at = outline[i / kSides];
    const double angle = kTurn * (i % kSides) / kSides;
    vertices.insert(vertices.end(), {at.x * std::cos(angle), at.x * std::sin(angle), at.y});
    const std::uint32_t next = i - i % kSides + (i + 1) % kSides;
    if (i >= kSides)
      faces.insert(faces.end(), {i - kSides, next - kSides, next, i - kSides, next, i});
  }
  return Mesh(vertices, faces);
}

Shape cup_shape() {
  std::vector<glm::dvec2> outline{{0, 0}};
  const auto bend = [&](glm::dvec2 center, double radius, double start, double end) {
    for (const double share : {0.0, 0.01, 0.2, 0.4, 0.6, 0.8, 0.99, 1.0}) {
      const double angle = glm::radians(std::lerp(start, end, share));
      outline.push_back(center + radius * glm::dvec2(std::cos(angle), std::sin(angle)));
    }
  };
  bend({0.031, 0.004}, 0.004, -90, -4);
  bend({0.040, 0.098}, 0.002, -4, 176);
  bend({0.027, 0.018}, 0.005, -4, -90);
  outline.emplace_back(0, 0.013);
  return turned_solid(outline);
}

}  // namespace

Advance add_textured_materials(const Client& scene, double fraction) {
  const int count = std::max(static_cast<int>(500 * fraction), 4);
  const int columns = static_cast<int>(std::ceil(std::sqrt(1.25 * count)));
  const double side = columns;
  scene.add("ground", Plane({4 * side, 4 * side}));
  Dice dice;
  for (int i = 0; i < count; ++i) {
    const glm::dvec3 color = glm::abs(dice.direction());
    const double waves = kTurn * std::floor(dice.between(2, 12));
    const double shift = dice.between(0, kTurn);
    const auto wave = [&](double x) { return 0.5 + 0.5 * std::sin(waves * x + shift); };
    const auto colors = [&](double u, double v) {
      return glm::dvec4(color * (1 - 0.6 * wave(u + v)), 1);
    };
    const auto normals = [&](double u, double v) {
      return glm::dvec4(0.3 + 0.4 * wave(u), 0.3 + 0.4 * wave(v), 0.95, 1);
    };
    const auto orm = [&](double u, double v) {
      return glm::dvec4(1, 0.2 + 0.6 * wave(v), wave(u), 1);
    };
    const std::string name = "body_" + std::to_string(i);
    scene.add_material(name, {{"metallic", i % 3 == 0 ? 1 : 0},
                              {"roughness", 1},
                              {"base_color_texture", paint(scene, colors)},
                              {"normal_texture", paint(scene, normals)},
                              {"orm_texture", paint(scene, orm)}});
    const int row = i / columns;
    scene.add(name, i % 2 == 0 ? Shape(Sphere(0.4)) : Shape(Box({0.7, 0.7, 0.8})),
              {.material = name, .xyz = {i % columns - (side - 1) / 2, row - 0.4 * side, 0.4}});
  }
  return [side, fraction](std::size_t k) {
    return Camera::look_at({0.01 * side * static_cast<double>(k), -0.85 * side, 0.8 * side},
                           {0, -0.1 * side, 0}, 45, shrunk({1280, 720}, fraction));
  };
}

Advance add_forest(const Client& scene, double fraction) {
  const double side = 240 * std::sqrt(fraction);
  scene.set({{"wind.enabled", true}, {"sun.direction", {0.7, -0.2, -0.7}}});
  scene.add("ground", Plane({20 * side, 20 * side}), {.color = {0.1, 0.13, 0.04}});
  // A spray of 3x3 leaves, which cover about half of it.
  const TexturePtr spray = paint(scene, [](double u, double v) {
    const glm::dvec2 within = glm::fract(glm::dvec2(u, v) * 3.0);
    const bool inside = std::abs(within.x - 0.5) < 0.4 * std::sin(within.y * kTurn / 2);
    return glm::dvec4(glm::dvec3(0.7 + 0.3 * within.y), inside ? 1 : 0);
  });
  const auto add_part = [&](const Node& plants, const std::string& name, const Shape& shape,
                            Patch fields, double tip, double stiffness) {
    fields.insert({{"wind_tip", tip}, {"wind_stiffness", stiffness}});
    if (fields.at("foliage_type") == Value("leaf")) {
      fields.insert({{"base_color_texture", spray}, {"alpha_mode", "mask"}});
    }
    scene.add(name, shape, {.material = scene.add_material(name, fields), .parent = plants});
  };
  Dice dice;
  const Node trees = scatter(scene, "trees", 3000 * fraction, side, dice);
  Patch bark = Materials::foliage({0.15, 0.09, 0.05}, "trunk");
  bark["wind_flutter"] = 0;
  add_part(trees, "trunks", trunk(4.5), bark, 6, 4);
  add_part(trees, "crowns", crown(160, 4.3, 1.6, 0.8, dice), Materials::foliage(), 6, 4);
  add_part(scatter(scene, "bushes", 12000 * fraction, side, dice), "bush leaves",
           crown(24, 0.45, 0.4, 0.45, dice), Materials::foliage({0.2, 0.32, 0.05}), 1, 1.5);
  add_part(scatter(scene, "tufts", 48000 * fraction, side, dice), "blades",
           GrassPatch({0.5, 0.5}, 24, {.height = 0.45, .width = 0.025}),
           Materials::foliage({0.3, 0.45, 0.08}, "grass"), 0.45, 1);

  return [&scene, side, fraction, time = 0.0](std::size_t /*frame*/) mutable {
    scene.commit({.time = time += 1.0 / 60});
    return Camera::look_at({-0.52 * side - 4, -0.52 * side - 4, 4 + 0.05 * side},
                           {-0.3 * side, -0.3 * side, 1}, 50, shrunk({1280, 800}, fraction));
  };
}

Advance add_glass_cup(const Client& scene, double fraction) {
  scene.set({{"geometry_refraction.enabled", true}, {"sun.direction", {0.7, -0.25, -0.75}}});
  const TexturePtr tile = paint(scene, [](double u, double v) {
    return std::min(u, v) < 0.08 ? glm::dvec4(0.2, 0.27, 0.36, 1) : glm::dvec4(0.86, 0.84, 0.8, 1);
  });
  scene.add_material(
      "cloth",
      {{"base_color_texture", tile}, {"base_color_texture.scale", {200, 200}}, {"roughness", 0.8}});
  scene.add("table", Plane({4, 4}), {.material = "cloth"});
  const auto add_solid = [&](const std::string& name, const Shape& shape, Patch fields,
                             int priority) {
    fields["dielectric_priority"] = priority;
    return scene.add(name, shape, {.material = scene.add_material(name, fields)});
  };
  add_solid("cup", cup_shape(), Materials::glass(0.01, {0.85, 0.96, 0.92}, 0.05, 0), 20);
  add_solid("water", turned_solid({{0, 0.01}, {0.0325, 0.01}, {0.0377, 0.07}, {0, 0.07}}),
            Materials::glass(0.06, {0.6, 0.85, 0.98}, 0.1, 0, 1.333), 10);
  const Node bubble =
      add_solid("bubble", Sphere(0.008), Materials::glass(0.01, {1, 1, 1}, 1, 0, 1), 30);
  scene.add(
      "straw", Cylinder(0.0025, 0.13),
      {.color = {0.85, 0.08, 0.05}, .xyz = {-0.0105, 0.008, 0.0745}, .wxyz = {0.982, 0, -0.19, 0}});

  return [bubble, fraction](std::size_t frame) {
    const double height = 0.03 + 0.025 * static_cast<double>(frame) / kPoseFrames;
    bubble.set_poses({.xyz = {0.01, -0.012, height}});
    return Camera::look_at({0.03, -0.3, 0.19}, {0.025, 0, 0.06}, 28, shrunk({1280, 720}, fraction));
  };
}

}  // namespace oriel::bench
