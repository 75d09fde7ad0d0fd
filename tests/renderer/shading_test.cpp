// Radiance against optics.
#include "tests/renderer/optics.hpp"

namespace oriel::test {

TEST_CASE("the sun lights a matte floor by the cosine, times the exposure") {
  TestScene scene = dark_floor(matte({0.8, 0.4, 0.2}));
  scene.settings.sun = {
      .direction = -3.0 * direction_at(1.0, 2.0), .intensity = 2, .color = {1, 0.5, 1}};
  scene.settings.tone.exposure = 1.5;
  const glm::vec3 expected = glm::dvec3(0.8, 0.2, 0.2) / kPi * 2.0 * std::cos(1.0) * 1.5;
  CHECK(largest(seen_from(scene, direction_at(0.6, 0)) - expected) < 1e-4F);
}

TEST_CASE("a smooth dielectric's highlight is that of glTF's BRDF") {
  TestScene scene = dark_floor({.base_color = {0.5, 0.5, 0.5, 1}, .roughness = 0.3});
  const glm::dvec3 l = direction_at(0.7, 0);
  const glm::dvec3 v = direction_at(0.6, kPi - 0.1);
  scene.settings.sun = {.direction = -l, .intensity = 1, .color = {1, 1, 1}};
  const glm::dvec3 h = glm::normalize(l + v);
  const double a2 = std::pow(0.3, 4);
  const double d = a2 / kPi / std::pow(h.z * h.z * (a2 - 1) + 1, 2);
  const auto lambda = [&](double c) { return (std::sqrt(1 + a2 * (1 - c * c) / (c * c)) - 1) / 2; };
  const double f = 0.04 + 0.96 * std::pow(1 - glm::dot(v, h), 5);
  const double expected =
      (1 - f) * 0.5 / kPi + f * d / (1 + lambda(l.z) + lambda(v.z)) / (4 * l.z * v.z);
  CHECK(seen_from(scene, v).x == doctest::Approx(expected * l.z).epsilon(2e-3));
}

TEST_CASE("white bodies vanish in a white furnace") {
  for (const float metallic : {0.0F, 0.5F, 1.0F}) {
    for (const float roughness : {0.0F, 0.4F, 1.0F}) {
      TestScene scene;
      scene.settings.sun.enabled = false;
      scene.settings.environment = {.sky_color = glm::vec3(0.5), .ground_color = glm::vec3(0.5)};
      scene.add(made_of(shape(ShapeKind::ellipsoid, glm::vec3(1)),
                        scene.add_material({.metallic = metallic, .roughness = roughness})));
      const Picture picture = render(scene, overhead(2.2));
      CAPTURE(metallic);
      CAPTURE(roughness);
      CHECK(picture.count(
                [&](int x, int y) { return largest(picture.linear(x, y) - 0.5F) > 0.003F; }) == 0);
    }
  }
}

TEST_CASE("a rough white metal reflects all the light of a sky made of directional lights") {
  for (const float roughness : {0.6F, 1.0F}) {
    TestScene scene = dark_floor({.metallic = 1, .roughness = roughness});
    constexpr int kLights = 1000;
    for (int i = 0; i < kLights; ++i) {
      scene.add_light({.kind = LightKind::directional,
                       .direction = -direction_at(std::acos((i + 0.5) / kLights), 2.39996323 * i),
                       .intensity = static_cast<float>(2 * kPi / kLights)});
    }
    for (const double tilt : {0.1, 1.1}) {
      CHECK(seen_from(scene, direction_at(tilt, 0)).x == doctest::Approx(1).epsilon(0.01));
    }
  }
}

TEST_CASE("the environment lights a matte surface by its mean over the hemisphere") {
  TestScene scene = dark_floor(matte({1, 1, 1}));
  scene.settings.environment = {
      .intensity = 2, .sky_color = {0.9, 0, 0}, .ground_color = {0, 0.6, 0}};
  // The cosine-weighted mean of (1 + z) / 2 is 5/6.
  CHECK(largest(seen_from(scene, {0, 0, 1}) - glm::vec3(1.5, 0.2, 0)) < 1e-3F);

  scene.remove(0);
  scene.settings.environment.up = {2, 0, 0};
  scene.settings.environment.rotation = 90;
  scene.settings.background.intensity = 0.5;
  CHECK(largest(seen_from(scene, {0, -1, 0}) - glm::vec3(0.9, 0, 0)) < 1e-5F);
}

TEST_CASE("a point light falls off with the square, and a spot light keeps to its cone") {
  const Camera camera = overhead(8);
  const auto check = [&](const Light& light, auto strength) {
    TestScene scene = dark_floor(matte({1, 1, 1}));
    scene.add_light(light);
    const Picture picture = render(scene, camera);
    CHECK(picture.count([&](int x, int y) {
      const double distance = std::hypot(glm::length(glm::dvec2(ray_of(camera, x, y).origin)), 2.0);
      const double expected = 5 / kPi * (2 / distance) / (distance * distance) * strength(distance);
      return std::abs(picture.linear(x, y).x - expected) > 1e-4;
    }) == 0);
  };
  const Light lamp{.position = {0, 0, 2}, .intensity = 5};
  check(lamp, [](double) { return 1.0; });
  Light changed = lamp;
  changed.range = 4;
  check(changed, [](double distance) { return std::max(1 - std::pow(distance / 4, 4), 0.0); });
  changed = lamp;
  changed.kind = LightKind::spot;
  check(changed, [](double distance) {
    const double outer = std::cos(kPi / 6);
    return std::pow(std::clamp((2 / distance - outer) / (std::cos(kPi / 9) - outer), 0.0, 1.0), 2);
  });
  changed = lamp;
  changed.world = 3;
  check(changed, [](double) { return 0.0; });
  changed = lamp;
  changed.enabled = false;
  check(changed, [](double) { return 0.0; });
}

TEST_CASE("tone curves and transfers give the values of their formulas") {
  const auto shown = [](ToneCurve curve, const glm::vec3& radiance,
                        Transfer transfer = Transfer::srgb) {
    TestScene scene;
    scene.settings.background = {.mode = BackgroundMode::color, .color = radiance};
    scene.settings.tone = {.curve = curve, .transfer = transfer, .gamma = 2};
    return render(scene, overhead(1, {1, 1}), {Channel::color}).color(0, 0);
  };
  CHECK(shown(ToneCurve::none, {0.002, 0.18, 3}) == glm::ivec3(7, 118, 255));
  CHECK(shown(ToneCurve::none, {0, 0.04, 0.64}, Transfer::gamma) == glm::ivec3(0, 51, 204));
  CHECK(shown(ToneCurve::reinhard, {0.25, 1, 4}) == glm::ivec3(124, 188, 231));
  // Below its knee, Khronos's curve only takes 0.04 away.
  CHECK(shown(ToneCurve::neutral, {0.22, 0.54, 0.24}) == glm::ivec3(118, 188, 124));
  // Middle grey becomes 0.1056, 0.2657, 0.1283 and 0.2145.
  CHECK(shown(ToneCurve::aces, glm::vec3(0.18)).x == 91);
  CHECK(shown(ToneCurve::unreal, glm::vec3(0.18)).x == 141);
  CHECK(shown(ToneCurve::filmic, glm::vec3(0.18)).x == 100);
  CHECK(std::abs(shown(ToneCurve::agx, glm::vec3(0.18)).x - 128) <= 1);
}

TEST_CASE("a texture is upright, wraps as asked, and fades to its mean in linear light") {
  const auto floor_of = [](const SceneNode& square, Material material) {
    TestScene scene;
    darken(scene);
    scene.settings.environment = {.sky_color = glm::vec3(1), .ground_color = glm::vec3(1)};
    material.ior = 1;
    scene.add(made_of(square, scene.add_material(material)));
    return render(scene, overhead(2, {32, 32}));
  };
  for (const SceneNode& square : {shape(ShapeKind::plane, {1, 1, 0}), mesh_node(grid(1, 3))}) {
    const auto green_along = [&](TextureWrap wrap) {
      const Picture picture =
          floor_of(square, {.base_color_texture = {.image = checkers(2, 2, 1),
                                                   .scale = {2, 1},
                                                   .wrap_u = wrap,
                                                   .wrap_v = wrap,
                                                   .filter = TextureFilter::nearest}});
      return glm::ivec4(picture.color(1, 1).g, picture.color(14, 1).g, picture.color(17, 1).g,
                        picture.color(30, 1).g);
    };
    CHECK(green_along(TextureWrap::repeat) == glm::ivec4(0, 255, 0, 255));
    CHECK(green_along(TextureWrap::clamp) == glm::ivec4(0, 255, 255, 255));
    CHECK(green_along(TextureWrap::mirror) == glm::ivec4(0, 255, 255, 0));

    const Picture smooth = floor_of(square, {.base_color_texture = {.image = checkers(2, 1, 1)}});
    CHECK(smooth.linear(12, 5).g == doctest::Approx(4.5 / 16).epsilon(1e-3));

    const Picture distant =
        floor_of(square, {.base_color_texture = {.image = checkers(90, 54, 3), .scale = {9, 11}}});
    CHECK(distant.count([&](int x, int y) {
      return largest(distant.linear(x, y) - glm::vec3(1, 0.5, 0.5)) > 0.02F;
    }) == 0);
  }
}

TEST_CASE("anisotropic filtering keeps detail across a stretched footprint") {
  TestScene scene = dark_floor(
      {.ior = 1, .base_color_texture = {.image = checkers(16, 1, 8), .scale = {12.5, 2000}}});
  scene.settings.environment = {.sky_color = glm::vec3(1), .ground_color = glm::vec3(1)};
  // A pixel is one texel wide and ten long.
  const auto contrast = [&](int anisotropy) {
    scene.settings.textures.anisotropy = anisotropy;
    const Picture picture = render(scene, overhead(8, {16, 16}));
    return std::abs(picture.linear(0, 8).g - picture.linear(8, 8).g);
  };
  CHECK(contrast(16) > 0.95F);
  CHECK(contrast(1) < 0.6F);
}

}  // namespace oriel::test
