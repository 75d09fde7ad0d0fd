// The layers and texture slots of glTF's extensions, against their specifications.
#include "tests/renderer/optics.hpp"

namespace oriel::test {
namespace {

constexpr glm::vec4 kBlack{0, 0, 0, 1};

void light_evenly(TestScene& scene) {
  scene.settings.environment = {.sky_color = glm::vec3(1), .ground_color = glm::vec3(1)};
}

/// What a smooth floor reflects of an even sky, seen head on.
glm::vec3 reflectance(Material material) {
  material.roughness = 0;
  TestScene scene = dark_floor(material);
  light_evenly(scene);
  return seen_from(scene, {0, 0, 1});
}

/// Stripes of 1 m, red and white, that give off their colour; and a pane 2 m above them.
TestScene under_glass(const Material& glass, const glm::quat& tilt = {1, 0, 0, 0}) {
  TestScene scene = dark_floor(
      {.shading_model = ShadingModel::unlit,
       .base_color_texture = {
           .image = checkers(2, 1, 1), .scale = {50, 1}, .filter = TextureFilter::nearest}});
  scene.add(
      made_of(shape(ShapeKind::plane, {20, 20, 0}, {0, 0, 2}, tilt), scene.add_material(glass)));
  scene.settings.refraction.enabled = true;
  return scene;
}

}  // namespace

TEST_CASE("reflectance follows the index, the specular factors and a clear coat") {
  CHECK(reflectance({.base_color = kBlack, .ior = 3}).x == doctest::Approx(0.25).epsilon(0.002));
  const glm::vec3 tinted =
      reflectance({.base_color = kBlack, .specular = 0.5, .specular_color = {1, 5, 100}});
  CHECK(largest(tinted - glm::vec3(0.02, 0.1, 0.5)) < 1e-3F);
  // The coat reflects 4%, and takes as much from what glows beneath it.
  const glm::vec3 coated =
      reflectance({.base_color = kBlack, .emissive = {0, 1, 0}, .ior = 1, .clearcoat = 1});
  CHECK(largest(coated - glm::vec3(0.04, 1, 0.04)) < 1e-3F);
}

TEST_CASE("a quarter-wave film takes away green's reflection, and a half-wave film does not") {
  const auto green = [](float nanometres) {
    return reflectance({.base_color = kBlack,
                        .ior = 2.25,
                        .iridescence = 1,
                        .iridescence_ior = 1.5,
                        .iridescence_thickness = {0, nanometres}})
        .g;
  };
  CHECK(green(545 / 1.5 / 4) < 0.01F);
  CHECK(green(545 / 1.5 / 2) == doctest::Approx(std::pow(1.25 / 3.25, 2)).epsilon(0.015));
}

TEST_CASE("no layer adds or loses light in a white furnace") {
  for (const Material& material :
       {Material{.specular = 0.3}, Material{.clearcoat = 1, .clearcoat_roughness = 0.2},
        Material{.sheen_color = {1, 1, 1}, .sheen_roughness = 0.5},
        Material{.metallic = 1, .anisotropy = 0.8}, Material{.roughness = 0, .transmission = 1},
        Material{.transmission = 0.7, .thickness = 0.5}}) {
    TestScene scene;
    darken(scene);
    light_evenly(scene);
    scene.add(made_of(shape(ShapeKind::ellipsoid, glm::vec3(1)), scene.add_material(material)));
    const Picture picture = render(scene, overhead(2.2, {24, 24}), {Channel::linear});
    CHECK(picture.count(
              [&](int x, int y) { return !(largest(picture.linear(x, y) - 1.0F) < 0.01F); }) == 0);
  }
}

TEST_CASE("sheen and anisotropy have the lobes of their extensions") {
  const glm::dvec3 l = direction_at(1.0, 0.3);
  const glm::dvec3 v = direction_at(0.8, 1.4);
  const glm::dvec3 h = glm::normalize(l + v);
  const TestScene velvet = dark_floor(
      {.base_color = kBlack, .ior = 1, .sheen_color = {1, 1, 1}, .sheen_roughness = 0.5});
  const double charlie = (2 + 4) * std::pow(1 - h.z * h.z, 2) / (2 * kPi);
  CHECK(brdf(velvet, l, v).x ==
        doctest::Approx(charlie / (4 * (l.z + v.z - l.z * v.z))).scale(0).epsilon(0.002));

  // Seen from above, the highlight of a light tilted along the grain outlasts one tilted across.
  const auto along_over_across = [](float rotation) {
    const TestScene brushed = dark_floor(
        {.metallic = 1, .roughness = 0.3, .anisotropy = 0.5, .anisotropy_rotation = rotation});
    return brdf(brushed, direction_at(0.3, kPi / 6), {0, 0, 1}).x /
           brdf(brushed, direction_at(0.3, kPi / 6 + kPi / 2), {0, 0, 1}).x;
  };
  const auto spread = [](double alpha) {
    return std::pow(std::pow(std::sin(0.15) / alpha, 2) + std::pow(std::cos(0.15), 2), 2);
  };
  const double expected = spread(0.09) / spread(0.09 + 0.91 * 0.25);
  CHECK(along_over_across(30) == doctest::Approx(expected).epsilon(0.01));
  CHECK(1 / along_over_across(120) == doctest::Approx(expected).epsilon(0.01));
}

TEST_CASE(
    "a normal map leans to the image's right and top, with or without tangents, mirrored or not") {
  MeshData with_tangents = grid(1, 1);
  with_tangents.tangents = floats({1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1});
  for (SceneNode square :
       {shape(ShapeKind::plane, {1, 1, 0}), mesh_node(grid(1, 1)), mesh_node(with_tangents)}) {
    for (const float mirror : {1.0F, -1.0F}) {
      TestScene scene;
      darken(scene);
      square.instances.scales = floats({mirror, 1, 1});
      scene.add(made_of(
          square,
          scene.add_material({.ior = 1, .normal_texture = {.image = one_texel(192, 160, 255)}})));
      const glm::dvec3 normal = glm::normalize(glm::dvec3(mirror * 64 / 127, 32.0 / 127, 1));
      for (const glm::dvec3& l : {direction_at(0.5, 0), direction_at(0.5, kPi / 2)}) {
        CHECK(brdf(scene, l, {0, 0, 1}).x * l.z * kPi ==
              doctest::Approx(glm::dot(normal, l)).epsilon(1e-3));
      }
    }
  }
}

TEST_CASE("seen from behind, a normal map's whole frame is reversed") {
  for (const SceneNode& square : {shape(ShapeKind::plane, {1, 1, 0}), mesh_node(grid(1, 1))}) {
    TestScene scene;
    darken(scene);
    scene.add(made_of(
        square,
        scene.add_material({.ior = 1, .normal_texture = {.image = one_texel(192, 160, 255)}})));
    const glm::dvec3 l = direction_at(0.5, 0.3);
    CHECK(brdf(scene, -l, {0, 0, -1}).x == doctest::Approx(-brdf(scene, l, {0, 0, 1}).x));
  }
}

TEST_CASE("clear texels add colour to a distant texture only if its alpha is ignored") {
  const auto green = [](AlphaMode mode) {
    TestScene scene =
        dark_floor({.shading_model = ShadingModel::unlit,
                    .alpha_mode = mode,
                    .alpha_cutoff = 0.2,
                    .base_color_texture = {.image = checkers(8, 8, 1, 0), .scale = {1e4, 1e4}}});
    return seen_from(scene, {0, 0, 1}).g;
  };
  CHECK(green(AlphaMode::opaque) == doctest::Approx(0.5).epsilon(0.005));
  CHECK(green(AlphaMode::mask) == doctest::Approx(1).epsilon(0.005));
}

TEST_CASE("a tinted pane keeps its colour behind thick glass, against the background") {
  TestScene scene =
      dark_floor({.base_color = {1, 0.1, 0.1, 1}, .roughness = 0, .ior = 1, .transmission = 1});
  light_evenly(scene);
  scene.settings.refraction.enabled = true;
  scene.add(made_of(
      shape(ShapeKind::plane, {1, 1, 0}, {0, 0, 1}),
      scene.add_material({.roughness = 0, .ior = 1, .transmission = 1, .thickness = 0.01})));
  CHECK(largest(seen_from(scene, {0, 0, 1}) - glm::vec3(1, 0.1, 0.1)) < 2e-3F);
}

TEST_CASE("a slot reads its own UV set, transform and channel, as colour or as data") {
  MeshData mesh = grid(1, 1);
  mesh.more_uv[1] = floats({0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25});
  const auto shown = [&](Material material) {
    TestScene scene;
    darken(scene);
    light_evenly(scene);
    material.ior = 1;
    scene.add(made_of(mesh_node(mesh), scene.add_material(material)));
    return seen_from(scene, {0, 0, 1}).g;
  };
  const TexturePtr squares = checkers(2, 2, 1);
  CHECK(shown({.base_color_texture = {.image = squares, .uv_set = 2}}) == doctest::Approx(0));
  CHECK(shown({.base_color_texture = {.image = squares, .uv_set = 2, .offset = {0.5, 0}}}) ==
        doctest::Approx(1));
  // (1/4, 1/4) is scaled to (3/4, 1/4) and turned to (1/4, -3/4), where the image is red.
  CHECK(shown({.base_color_texture = {.image = squares,
                                      .uv_set = 2,
                                      .scale = {3, 1},
                                      .rotation = 90}}) == doctest::Approx(0));
  CHECK(shown({.base_color_texture = {.image = squares,
                                      .uv_set = 2,
                                      .scale = {3, 1},
                                      .rotation = 90,
                                      .wrap_v = TextureWrap::mirror}}) == doctest::Approx(1));
  const TexturePtr texel = one_texel(51, 188, 102);
  CHECK(shown({.base_color_texture = {.image = texel}}) == doctest::Approx(0.5029).epsilon(5e-4));
  CHECK(shown({.occlusion_strength = 0.5, .occlusion_texture = {.image = texel}}) ==
        doctest::Approx(0.6).epsilon(1e-3));
  CHECK(shown({.occlusion_texture = {.image = texel, .channel = TextureChannel::b}}) ==
        doctest::Approx(0.4).epsilon(1e-3));
}

TEST_CASE("glass tints by Beer's law, shifts by Snell's, and blurs when rough") {
  const Camera camera = overhead(4, {200, 200});
  const auto at = [](const Picture& picture, double x) {
    return picture.linear(static_cast<int>(100 + 50 * x), 100);
  };
  const auto seen = [&](const TestScene& scene) {
    return render(scene, camera, {Channel::linear});
  };

  const Picture thin =
      seen(under_glass({.base_color = {0.5, 1, 1, 1}, .roughness = 0, .transmission = 1}));
  CHECK(largest(at(thin, -0.03) - glm::vec3(0.48, 0.96, 0.96)) < 2e-3F);
  CHECK(largest(at(thin, 0.03) - glm::vec3(0.48, 0, 0)) < 2e-3F);

  Material thick{.roughness = 0,
                 .transmission = 1,
                 .thickness = 1,
                 .attenuation_color = {0.5, 1, 1},
                 .attenuation_distance = 0.5};
  CHECK(largest(at(seen(under_glass(thick)), -0.5) - glm::vec3(0.24, 0.96, 0.96)) < 2e-3F);

  // The normal leans toward +x, so rays turn toward -x, and the stripes seem to move toward +x.
  const Picture leaning = seen(under_glass(thick, glm::angleAxis(0.6F, glm::vec3(0, 1, 0))));
  const double shift = std::sin(0.6 - std::asin(std::sin(0.6) / 1.5));
  CHECK(at(leaning, shift - 0.04).g > 0.9F);
  CHECK(at(leaning, shift + 0.04).g < 0.05F);

  const Picture frosted = seen(under_glass({.roughness = 0.3, .transmission = 1}));
  CHECK(at(frosted, 0.05).g > 0.2F);
  CHECK(at(frosted, -0.05).g < 0.75F);
  CHECK(at(frosted, -0.5).g > at(frosted, -0.05).g + 0.1F);
}

}  // namespace oriel::test
