// What models need of a scene: texture slots, radiance, parts, and lights and cameras on nodes.
#include "protocol/field_table.hpp"
#include "protocol/scene_file.hpp"
#include "protocol/scene_queries.hpp"
#include "schemas/light.hpp"
#include "schemas/material.hpp"
#include "schemas/settings.hpp"
#include "tests/protocol/support.hpp"

namespace oriel::test {
namespace {

AddNode camera_node(std::string name, std::string parent = {}) {
  const Camera camera = Camera::look_at({0, 0, 0}, {1, 0, 0}, 90, {200, 100});
  return {.name = std::move(name),
          .parent = std::move(parent),
          .camera = std::make_shared<const Camera>(camera)};
}

}  // namespace

TEST_CASE("a slot's own name stands for its image") {
  const Material material = resolve_material(
      checked(material_fields(), {{"normal_texture", pixel(1)}, {"normal_texture.uv_set", 2}}));
  CHECK(material.normal_texture.image->hash == pixel(1)->hash);
  CHECK(material.normal_texture.uv_set == 2);
  CHECK(material.base_color_texture == TextureSlot());
  const Patch twice{{"normal_texture", pixel(1)}, {"normal_texture.image", pixel(2)}};
  CHECK(refused([&] { checked(material_fields(), twice); }) ==
        "invalid_argument normal_texture.image");
}

TEST_CASE("materials take only bytes, and the environment only radiance") {
  Fixture f;
  CHECK(f.refusal_of(SetSettings{{{"environment.image", glow(1e30F)}}}) == "no error");
  CHECK(resolve_settings(f.scene.version()->settings->layer).environment.image->radiance[0] ==
        1e30F);
  CHECK(f.refusal_of(SetSettings{{{"environment.image", pixel(1)}}}) ==
        "invalid_argument environment.image");
  const auto only_hash = std::make_shared<const TextureData>(TextureData{glow(1e30F)->hash});
  CHECK(refused([&] { f.apply({SetMaterial{"m", {{"emissive_texture", only_hash}}, true}}); }) ==
        "invalid_argument materials[\"m\"].emissive_texture.image");
  for (const float bad : {-1.0F, kNan, kInfinity}) {
    CHECK(refused([&] { glow(bad); }) == "out_of_range radiance");
  }
}

TEST_CASE("tangents and further UV sets are checked, hashed and sent") {
  MeshData mesh = *triangle();
  mesh.more_uv[1] = array({0, 1, 2, 3, 4, 5});
  MeshData other = *triangle();
  other.more_uv[2] = mesh.more_uv[1];
  CHECK(make_mesh(mesh)->hash != make_mesh(other)->hash);
  mesh.tangents = array({1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, -1});
  const auto sent = std::get<MeshPtr>(through_wire(Upload{make_mesh(mesh)}).resource);
  CHECK(values(sent->tangents) == values(mesh.tangents));
  CHECK(values(sent->more_uv[1]) == values(mesh.more_uv[1]));
  mesh.more_uv[0] = array({0, 1});
  CHECK(refused([&] { make_mesh(mesh); }) == "invalid_argument uv1");
}

TEST_CASE("a light goes with the node that carries it") {
  Fixture f;
  f.apply({box("a"), box("b", 1, "a"), SetLight{"l", {}, true, "b"}});
  CHECK(f.scene.version()->nodes.get(f.scene.version()->lights.get(0)->parent)->name == "b");
  CHECK(f.refusal_of(SetLight{"l", {}, false, "a"}) == "invalid_argument lights[\"l\"].parent");
  CHECK(f.refusal_of(SetLight{"k", {}, true, "c"}) == "unknown_name lights[\"k\"].parent");
  CHECK(f.apply({RemoveNode{"a"}}).lights.get(0) == nullptr);
  CHECK(f.refusal_of(AddNode{.name = "p", .part_of_parent = true}) ==
        "invalid_argument nodes[\"p\"].part_of_parent");
}

TEST_CASE("a named camera rides on its node, and keeps its vertical field of view") {
  Fixture f;
  AddNode rig = box("rig");
  rig.instances.xyz = array({1, 2, 3});
  deliver(f.scene, f.main, {.edits = {rig, camera_node("rig/eye", "rig")}});
  const auto seen_by = [&](const char* name) {
    const Picture picture{.framing = {.size = {30, 40}, .camera = name}};
    return resolve_cameras(*f.scene.version(), through_wire(Capture{picture}).picture).at(0);
  };
  const Camera camera = seen_by("eye");
  const std::array<double, 9> expected{20, 0, 14.5, 0, 20, 19.5, 0, 0, 1};
  for (std::size_t i = 0; i < 9; ++i) CHECK(camera.K[i] == doctest::Approx(expected[i]));
  CHECK(camera.world_from_camera[7] == 2);
  CHECK(refused([&] { seen_by("rig"); }) == "unknown_name camera");
  f.apply({camera_node("other/eye")});
  CHECK(refused([&] { seen_by("eye"); }) == "invalid_argument camera");
  CHECK(seen_by("rig/eye") == camera);
}

TEST_CASE("a scene file has them all") {
  Fixture f;
  for (const Step& step : parse_scene_file(R"({
    "textures": {"sky": {"width": 1, "height": 1, "radiance": [[7, 0, 0]]}},
    "settings": {"environment": {"image": "sky"}},
    "lights": {"l": {"parent": "b", "intensity": 2}},
    "nodes": {"a": {"shape": "none", "camera": {"eye": [0, 0, 5], "target": [0, 0, 0]}},
              "b": {"shape": "box", "size": 1, "parent": "a", "part_of_parent": true}}})",
                                           "f")) {
    deliver(f.scene, f.main, step);
  }
  const SceneVersion& version = *f.scene.version();
  CHECK(resolve_settings(version.settings->layer).environment.image->hash == glow(7)->hash);
  CHECK(version.nodes.get(version.lights.get(0)->parent)->part_of_parent);
  CHECK(f.scene.find_node("a")->camera->world_from_camera[11] == 5);
}

}  // namespace oriel::test
