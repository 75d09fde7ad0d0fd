#pragma once

#include "tests/renderer/support.hpp"

namespace oriel::test {

/// Every kind of shape, and plain, textured, masked, blended, mirrored and deformed meshes, on a
/// textured floor around `origin`.
inline TestScene busy_scene(const glm::dvec3& origin = {}) {
  TestScene scene;
  const auto at = [&](double x, double y, double z) { return origin + glm::dvec3(x, y, z); };
  const Slot textured =
      scene.add_material({.base_color_texture = {.image = checkers(64, 48, 8), .scale = {3, 2}}});
  const Slot masked = scene.add_material(
      {.alpha_mode = AlphaMode::mask,
       .base_color_texture = {.image = checkers(32, 32, 8, 0), .scale = {1, 3}}});
  const Slot metal =
      scene.add_material({.base_color = {0.9, 0.7, 0.4, 1}, .metallic = 1, .roughness = 0.35});
  const glm::quat tilt = glm::angleAxis(0.9F, glm::normalize(glm::vec3(1, 0.4, 0)));

  scene.add(made_of(mesh_node(grid(30, 2), at(0, 0, 0)), textured));
  int place = 0;
  for (const ShapeKind kind : {ShapeKind::box, ShapeKind::ellipsoid, ShapeKind::capsule,
                               ShapeKind::cylinder, ShapeKind::cone}) {
    const double x = -2 + place;
    scene.add(made_of(shape(kind, {0.3, 0.3, 0.45}, at(x, 1.3, 0.6), tilt),
                      place % 2 == 0 ? metal : textured));
    scene.add(made_of(shape(kind, {0.25, 0.25, 0.35}, at(x, -1.3, 0.5), tilt),
                      place++ % 2 == 0 ? masked : kNoSlot));
  }
  const MeshData ring = torus(0.3, 0.12, 48, 24);
  scene.add(made_of(mesh_node(ring, at(-2, 0, 0.5), tilt), textured));
  scene.add(made_of(mesh_node(ring, at(-1, 0, 0.5), tilt), masked));
  scene.add(colored(mesh_node(ring, at(0, 0, 0.5), tilt), {0.1, 0.3, 0.9, 0.6}));
  scene.add(colored(shape(ShapeKind::ellipsoid, glm::vec3(0.3), at(0.2, -0.5, 0.9)),
                    {0.1, 0.9, 0.3, 0.3}));
  SceneNode mirrored = mesh_node(ring, at(1, 0, 0.5), tilt);
  mirrored.instances.scales = floats({-1, 1, 1.5});
  scene.add(mirrored);

  SceneNode cloth = made_of(mesh_node(grid(0.4, 24), at(2, 0, 0.5), tilt), textured);
  std::vector<float> waves(cloth.geometry.mesh->vertices.begin(),
                           cloth.geometry.mesh->vertices.end());
  for (std::size_t i = 0; i < waves.size(); i += 3) waves[i + 2] = 0.05F * std::sin(15 * waves[i]);
  cloth.vertices = floats(waves);
  scene.add(cloth);
  return scene;
}

inline Camera busy_camera(ImageSize size = {320, 200}, const glm::dvec3& origin = {}) {
  return looking(origin + glm::dvec3(1.5, -4.5, 3.2), origin + glm::dvec3(0, 0, 0.3), size);
}

}  // namespace oriel::test
