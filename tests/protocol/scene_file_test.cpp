#include "protocol/scene_file.hpp"

#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

Fixture loaded(const std::string& text) {
  Fixture fixture;
  for (const Step& step : parse_scene_file(text, "f")) deliver(fixture.scene, fixture.main, step);
  return fixture;
}

std::string refusal(const std::string& text) {
  return refused([&] { parse_scene_file(text, "f"); });
}

std::string message(const std::string& text) {
  return message_of([&] { parse_scene_file(text, "f"); });
}

const std::string kFile = R"({
  // A comment.
  "settings": {"preset": "high", "sun": {"intensity": 3}, "tone.exposure": 2},
  "textures": {"white": {"width": 1, "height": 1, "pixels": [[9, 9, 9]]}},
  "meshes": {"tri": {"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0]], "faces": [[0, 1, 2]]}},
  "materials": {"steel": {"metallic": 1, "base_color_texture": "white"}},
  "lights": {"lamp": {"position": [0, 0, 2]}},
  "nodes": {
    "z": {"shape": "capsule", "radius": 1, "length": 4, "xyz": [[4000000.125, 0, 0], [1, 2, 3]],
          "wxyz": [1, 2, 3, 4], "scale": 2, "color": [1, 0, 0], "world": [0, 1], "label": 7},
    "a": {"shape": "mesh", "mesh": "tri", "parent": "z", "material": "steel", "layer": "top"},
    "gone": {"shape": "box", "size": 1}
  },
  "steps": [{"time": 0.5, "remove": {"nodes": ["gone"]}, "materials": {"steel": {"metallic": null}},
             "nodes": {"a": {"xyz": [5, 6, 7], "teleport": [false, true]}}}]
})";

}  // namespace

TEST_CASE("a scene file gives the steps that it spells") {
  const Fixture file = loaded(kFile);
  Fixture expected;
  expected.apply({SetSettings{{{"preset", "high"}, {"sun.intensity", 3}, {"tone.exposure", 2}}},
                  SetMaterial{"steel", {{"base_color_texture", pixel(9)}}, true},
                  SetLight{"lamp", {{"position", {0, 0, 2}}}, true},
                  AddNode{.name = "z",
                          .geometry = {ShapeKind::capsule, {1, 1, 3}},
                          .label = 7,
                          .count = 2,
                          .instances = {.xyz64 = array<double>({4000000.125, 0, 0, 1, 2, 3}),
                                        .xyzw = array({2, 3, 4, 1}),
                                        .scales = array({2, 2, 2}),
                                        .colors = array({1, 0, 0, 1}),
                                        .worlds = array<std::int32_t>({0, 1})}},
                  AddNode{"a",
                          "z",
                          "steel",
                          {ShapeKind::mesh, {}, triangle()},
                          "top",
                          0,
                          2,
                          0,
                          {.xyz64 = array<double>({5, 6, 7})}}});
  CHECK(describe(*file.scene.version()) ==
        describe(*expected.scene.apply(expected.main, {.time = 0.5})));
  CHECK(values(file.scene.find_node("a")->jumps) == std::vector<std::uint32_t>{0, 1});
}

TEST_CASE("sizes are full extents") {
  const auto half = [](const std::string& keys) {
    return loaded(R"({"nodes": {"n": {"shape": )" + keys + "}}}")
        .scene.find_node("n")
        ->geometry.half_extents;
  };
  CHECK(half(R"("box", "size": [2, 4, 6])") == std::array<float, 3>{1, 2, 3});
  CHECK(half(R"("plane", "size": [2, 4])") == std::array<float, 3>{1, 2, 0});
  CHECK(half(R"("sphere", "radius": 2)") == std::array<float, 3>{2, 2, 2});
  CHECK(half(R"("ellipsoid", "radii": [1, 2, 3])") == std::array<float, 3>{1, 2, 3});
  CHECK(half(R"("cone", "radius": 1, "length": 4)") == std::array<float, 3>{1, 1, 2});
}

TEST_CASE("a shape that is made from arrays refuses those that do not fit") {
  const auto node = [](const std::string& shape, const std::string& keys) {
    return refusal(R"({"nodes": {"n": {"shape": )" + shape + ",\n" + keys + "}}}");
  };
  const std::string points = R"("points", "xyz": [[0, 0, 0], [1, 0, 0]])";
  CHECK(node(points, R"("radius": [1, 2, 3])") == "invalid_argument f:2:1");
  CHECK(node(points, R"("radius": -1)") == "out_of_range f:2:1");
  CHECK(node(points, R"("scale": 2)") == "invalid_argument f:2:1");
  CHECK(node(points, R"("scalars": [1, 2, 3])") == "invalid_argument f:2:1");
  CHECK(node(R"("points")", R"("radius": 1)") == "invalid_argument f:1:12");

  const std::string lines = R"("lines", "starts": [[0, 0, 0], [1, 0, 0]])";
  CHECK(node(lines, R"("ends": [[0, 0, 1], [1, 0, 1], [2, 0, 1]])") == "invalid_argument f:2:1");
  CHECK(node(lines, R"("xyz": [0, 0, 1], "ends": [0, 0, 1])") == "invalid_argument f:2:1");
  CHECK(node(lines, R"("width": 1e30, "ends": [0, 0, 1])") == "out_of_range f:2:1");
  CHECK(refusal(R"({"nodes": {"n": {"shape": )" + lines + R"(, "ends": [0, 0, 1]}},
"steps": [{"nodes": {"n": {"xyz": [1, 2, 3]}}}]})") == "invalid_argument f:2:28");

  const std::string map = R"("height_map", "size": 1)";
  CHECK(node(map, R"("heights": [[1, 2], [3]])") == "invalid_argument f:2:21");
  CHECK(node(map, R"("heights": [[1, 2]])") == "invalid_argument f:2:1");
  CHECK(node(map, R"("heights": [])") == "invalid_argument f:2:1");
  CHECK(node(map, R"("heights": [[1, 2], [3, 1e16]])") == "out_of_range f:2:1");
  CHECK(node(R"("height_map", "heights": [[1, 2], [3, 4]])", R"("size": [1, 0])") ==
        "out_of_range f:2:1");
}

TEST_CASE("a byte-order mark and CRLF change nothing") {
  std::string windows = "\xEF\xBB\xBF";
  for (const char letter : kFile) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  CHECK(describe(*loaded(windows).scene.version()) == describe(*loaded(kFile).scene.version()));
  CHECK(refusal("\xEF\xBB\xBF{\r\n \"x\": 1}") == "unknown_name f:2:2");
  CHECK(message(std::string("\xFF\xFE{\0}\0", 6)) == "f: is UTF-16; save it as UTF-8");
}

TEST_CASE("an error gives the line and column of its cause") {
  CHECK(message("{\n  \"nodse\": {}}") ==
        R"(f:2:3: "nodse" is not a key here; did you mean "nodes"?)");
  CHECK(message(R"({"settings": {"sun": {"colour": 1}}})") ==
        R"(f:1:23: sun.colour: no such setting; did you mean "sun.color"?)");
  CHECK(refusal(R"({"time": 1, /* "é" */ "cut": 5})") == "invalid_argument f:1:23");
  CHECK(refusal("{\"time\": 1 // one\n, \"time\": 2}") == "invalid_argument f:2:3");
  CHECK(refusal("{\n\"time\": 1,\n}") == "malformed f:3:1");
  CHECK(refusal(R"({"materials": {"m": {"roughness": 2}}})") == "out_of_range f:1:22");
  CHECK(refusal(R"({"materials": {"m": {"base_color_texture": "t"}}})") == "unknown_name f:1:22");
  CHECK(refusal(R"({"settings": {"moon": {}}})") == "unknown_name f:1:15");
  CHECK(refusal("[]") == "invalid_argument f:1:1");

  const auto node = [](const std::string& keys) {
    return refusal("{\"nodes\": {\"n\": {\"shape\": \"sphere\", \"radius\": 1,\n" + keys + "}}}");
  };
  CHECK(node(R"("xyz": [1,2,"3"])") == "invalid_argument f:2:13");
  CHECK(node(R"("xyz": [[1, 2, 3], [4]])") == "invalid_argument f:2:20");
  CHECK(node(R"("color": [255, 0, 0])") == "out_of_range f:2:1");
  CHECK(node(R"("wxyz": [0, 0, 0, 0])") == "out_of_range f:2:1");
  CHECK(node(R"("material": "none")") == "unknown_name f:2:1");
  CHECK(node(R"("length": 1)") == "unknown_name f:2:1");
  CHECK(node(R"("count": -1)") == "out_of_range f:2:1");
}

TEST_CASE("a damaged, deep or missing file is an error") {
  for (std::size_t size = 0; size < kFile.size(); ++size) {
    REQUIRE(refusal(kFile.substr(0, size)).starts_with("malformed f:"));
  }
  CHECK(refusal(std::string("{}\0{", 4)) == "malformed f:1:3");
  CHECK(refusal(std::string(1000000, '[')) == "limit_exceeded f:1:33");
  CHECK(refused([] { read_scene_file(ORIEL_SOURCE_DIR "/none.json"); }).starts_with("io "));
  CHECK(refused([] { read_scene_file(ORIEL_SOURCE_DIR); }).starts_with("io "));
}
