// Depth, ids and normals against solids that are defined here by what lies inside them.
#include <functional>

#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

/// Negative inside, and convex.
using Field = std::function<double(glm::dvec3)>;

Field field_of(ShapeKind kind, glm::dvec3 half) {
  return [=](glm::dvec3 p) {
    const double across = std::hypot(p.x, p.y);
    const double height = std::abs(p.z) - half.z;
    switch (kind) {
      case ShapeKind::ellipsoid:
        return glm::length(p / half) - 1;
      case ShapeKind::capsule:
        return std::hypot(across, std::max(height + half.x, 0.0)) - half.x;
      case ShapeKind::cylinder:
        return std::max(across - half.x, height);
      case ShapeKind::cone:
        return std::max(across - half.x * (half.z - p.z) / (2 * half.z), height);
      default:
        return std::max({std::abs(p.x) - half.x, std::abs(p.y) - half.y, height});
    }
  };
}

struct Crossing {
  double depth;
  glm::dvec3 normal;
  /// How far the ray gets into the field; near 0, it only grazes.
  double least;
};

/// By searching for the field's minimum along the ray, and then for the zero before it.
Crossing cross(const Field& field, const Ray& ray) {
  const auto at = [&](double t) { return field(ray.origin + t * ray.direction); };
  double low = 0;
  double high = 100;
  for (int i = 0; i < 60; ++i) {
    const double third = (high - low) / 3;
    at(low + third) < at(high - third) ? high -= third : low += third;
  }
  const double least = at(high);
  low = 0;
  for (int i = 0; i < 40; ++i) (at((low + high) / 2) < 0 ? high : low) = (low + high) / 2;
  const glm::dvec3 p = ray.origin + high * ray.direction;
  glm::dvec3 gradient;
  for (int axis = 0; axis < 3; ++axis) {
    glm::dvec3 step(0);
    step[axis] = 1e-7;
    gradient[axis] = field(p + step) - field(p - step);
  }
  return {high, glm::normalize(gradient), least};
}

void check_against(const Picture& picture, const Camera& camera, const Field& field) {
  int hits = 0;
  int bent = 0;
  const int wrong = picture.count([&](int x, int y) {
    const Crossing expected = cross(field, ray_of(camera, x, y));
    if (std::abs(expected.least) < 2e-4) return false;
    if (expected.least > 0) return picture.depth(x, y) != 0 || picture.id(x, y) != 0;
    ++hits;
    bent += largest(picture.normal(x, y) - glm::vec3(expected.normal)) > 2e-3F ? 1 : 0;
    return picture.id(x, y) != 1 || !(std::abs(picture.depth(x, y) / expected.depth - 1) < 1e-5);
  });
  CHECK(wrong == 0);
  CHECK(hits > 150);
  // A ray may meet an edge, which has two normals.
  CHECK(bent <= 2);
}

MeshData box_mesh(glm::vec3 half) {
  std::vector<float> vertices;
  for (int i = 0; i < 8; ++i) {
    for (int axis = 0; axis < 3; ++axis)
      vertices.push_back((i >> axis & 1) != 0 ? half[axis] : -half[axis]);
  }
  return {.vertices = floats(vertices),
          .faces = Array<std::uint32_t>({0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5})};
}

/// Tilts a sheet, whatever its vertices at rest.
void check_deformed(TestScene scene, const MeshData& flat, const MeshData& rest) {
  const Slot cloth = scene.add(mesh_node(rest));
  const Camera camera = overhead(1.5, {16, 16});
  for (const float slope : {0.5F, -0.25F}) {
    std::vector<float> moved(flat.vertices.begin(), flat.vertices.end());
    for (std::size_t i = 0; i < moved.size(); i += 3) moved[i + 2] = 8 + slope * moved[i];
    scene.edit(cloth, [&](SceneNode& node) { node.vertices = floats(moved); });
    const Picture picture = render(scene, camera);
    CHECK(picture.count([&](int x, int y) {
      const double depth = 15 - (8 + slope * ray_of(camera, x, y).origin.x);
      return std::abs(picture.depth(x, y) - depth) > 1e-5 ||
             largest(picture.normal(x, y) - glm::normalize(glm::vec3(-slope, 0, 1))) > 1e-3F;
    }) == 0);
  }
}

}  // namespace

TEST_CASE("each shape has the depth and normals of its solid, however it is turned and scaled") {
  TestScene scene;
  with_each_rasterizer(scene);
  const glm::dvec3 position(0.1, 0.2, -0.1);
  Camera skewed = looking({2, -3, 1.5}, {0, 0, 0}, {80, 60});
  skewed.K = {90, 4, 30, 0, 70, 35, 0, 0, 1};
  for (const ShapeKind kind : {ShapeKind::box, ShapeKind::ellipsoid, ShapeKind::capsule,
                               ShapeKind::cylinder, ShapeKind::cone, ShapeKind::mesh}) {
    const bool round = kind >= ShapeKind::capsule && kind <= ShapeKind::cone;
    const glm::vec3 half(0.5, round ? 0.5 : 0.7, 0.9);
    for (int pose = 0; pose < 3; ++pose) {
      CAPTURE(kind);
      CAPTURE(pose);
      const glm::quat turn = glm::angleAxis(1.1F * pose, glm::normalize(glm::vec3(1, 2, 0.5)));
      const glm::dvec3 scale = pose == 2 ? glm::dvec3(-1.2, 0.8, 1.1) : glm::dvec3(1);
      SceneNode node = kind == ShapeKind::mesh ? mesh_node(box_mesh(half), position, turn)
                                               : shape(kind, half, position, turn);
      node.instances.scales = floats({float(scale.x), float(scale.y), float(scale.z)});
      TestScene own = scene;
      own.add(node);
      const Field field = [&, local = field_of(kind, half)](glm::dvec3 p) {
        return local(glm::inverse(glm::normalize(glm::dquat(turn))) * (p - position) / scale);
      };
      for (const Camera& camera : {skewed, overhead(2.5, {60, 60})}) {
        check_against(render(own, camera, {Channel::depth, Channel::id, Channel::normal}), camera,
                      field);
      }
    }
  }
}

TEST_CASE("ground that runs from behind the camera to the horizon has exact depth") {
  TestScene scene;
  with_each_rasterizer(scene);
  const Camera camera = looking({3, 4, 1.5}, {13, 9, 0}, {320, 240});
  for (const SceneNode& ground :
       {shape(ShapeKind::plane, {2000, 2000, 0}), mesh_node(grid(2000, 1)),
        shape(ShapeKind::box, {2000, 2000, 0.5}, {0, 0, -0.5})}) {
    TestScene own = scene;
    own.add(ground);
    const Picture picture = render(own, camera, {Channel::depth});
    CAPTURE(ground.geometry.kind);
    CHECK(picture.count([&](int x, int y) {
      const Ray ray = ray_of(camera, x, y);
      const double depth = -ray.origin.z / ray.direction.z;
      if (depth < 0) return picture.depth(x, y) != 0;
      return depth < 1000 && !(std::abs(picture.depth(x, y) / depth - 1) < 1e-4);
    }) == 0);
  }
}

TEST_CASE("no ray slips between triangles, even through their vertices") {
  TestScene scene;
  with_each_rasterizer(scene);
  scene.add(mesh_node(grid(1, 200)));
  // In the first, every pixel centre is on a vertex.
  for (const Camera& camera :
       {overhead(1.01, {101, 101}), looking({0.1, -0.3, 0.5}, {0, 0, 0}, {400, 400})}) {
    const Picture picture = render(scene, camera, {Channel::id});
    CHECK(picture.count([&](int x, int y) { return picture.id(x, y) != 1; }) == 0);
  }
}

TEST_CASE("near and far clip, and a solid shows its inside unless its material has only a front") {
  TestScene scene;
  with_each_rasterizer(scene);
  const Slot front = scene.add_material({.sides = Sides::front});
  for (const SceneNode& solid :
       {shape(ShapeKind::box, glm::vec3(1)), mesh_node(box_mesh(glm::vec3(1)))}) {
    for (Camera camera : {looking({0, 0, 20}, {0, 0, 0}, {33, 33}), overhead(2, {33, 33})}) {
      const auto middle = [&](Slot material, double near, double far) {
        TestScene own = scene;
        own.add(made_of(solid, material));
        camera.near = near;
        camera.far = far;
        return render(own, camera, {Channel::depth}).depth(16, 16);
      };
      CHECK(middle(kNoSlot, 1, 19.5) == doctest::Approx(19));
      CHECK(middle(kNoSlot, 1, 18.5) == 0);
      CHECK(middle(kNoSlot, 19.5, 30) == doctest::Approx(21));
      CHECK(middle(front, 19.5, 30) == 0);
      CHECK(middle(kNoSlot, 21.5, 30) == 0);
    }
  }
}

TEST_CASE("a child is carried, and sheared, by its parent") {
  TestScene scene;
  with_each_rasterizer(scene);
  SceneNode parent = shape(ShapeKind::none, {}, {0.2, 0, 0});
  parent.instances.scales = floats({2, 1, 0.5});
  const glm::quat turn = glm::angleAxis(0.7F, glm::vec3(0, 1, 0));
  SceneNode child = shape(ShapeKind::box, glm::vec3(0.5), {0, 0.3, 0}, turn);
  parent.count = 0;
  child.parent = scene.add(parent);
  scene.edit(child.parent, [](SceneNode& node) { node.count = 1; });
  scene.add(child);
  const Camera camera = looking({2, -3, 1.5}, {0, 0, 0}, {80, 60});
  check_against(render(scene, camera), camera, [&](glm::dvec3 p) {
    const glm::dvec3 in_parent = (p - glm::dvec3(0.2, 0, 0)) / glm::dvec3(2, 1, 0.5);
    const glm::dquat back = glm::inverse(glm::normalize(glm::dquat(turn)));
    return field_of(ShapeKind::box, glm::dvec3(0.5))(back * (in_parent - glm::dvec3(0, 0.3, 0)));
  });
}

TEST_CASE("levels of detail keep to their error, and never reach depth, id or normal") {
  TestScene scene;
  with_each_rasterizer(scene);
  darken(scene);
  // Large enough to be cut into pieces.
  scene.add(
      made_of(mesh_node(torus(1, 0.4, 300, 80)), scene.add_material({.emissive = {1, 1, 1}})));
  const Camera camera = looking({0, -4, 4}, {0, 0, 0});
  scene.settings.geometry.lod_error = 0;
  const Picture full = render(scene, camera);
  scene.settings.geometry.lod_error = 1;
  const Picture coarse = render(scene, camera);
  CHECK(differing(full, coarse, 0.5) > 0);
  for (const Channel channel : {Channel::depth, Channel::id, Channel::normal}) {
    CHECK(full.bytes[static_cast<int>(channel)] == coarse.bytes[static_cast<int>(channel)]);
  }
  // Only pixels on the outline may change, so there is no crack between pieces either.
  CHECK(full.count([&](int x, int y) {
    if (full.linear(x, y) == coarse.linear(x, y)) return false;
    return full.id(x - 1, y) == full.id(x + 1, y) && full.id(x, y - 1) == full.id(x, y + 1) &&
           full.id(x - 1, y) == full.id(x, y) && full.id(x, y - 1) == full.id(x, y);
  }) == 0);
}

TEST_CASE("a deformed mesh has the depth and normals of its new vertices") {
  TestScene scene;
  with_each_rasterizer(scene);
  const MeshData flat = grid(1, 8);
  MeshData rest = flat;
  for (const bool placeholder : {false, true}) {
    if (placeholder) rest.vertices = floats(std::vector<float>(flat.vertices.size()));
    check_deformed(scene, flat, rest);
  }
}

}  // namespace oriel::test
