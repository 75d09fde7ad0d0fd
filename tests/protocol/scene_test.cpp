#include "protocol/limit_table.hpp"
#include "protocol/limits.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

TEST_CASE_FIXTURE(Fixture, "a version never changes, and shares what a step left alone") {
  apply({box("still"), box("moving", 2), UpdateNode{"moving", {.colors = array({1, 0, 0, 1})}}});
  const VersionPtr before = scene.version();
  const std::string description = describe(*before);
  const Array<float> xyz = array({1, 2, 3, 4, 5, 6});
  const SceneVersion& after = apply({UpdateNode{"moving", {.xyz = xyz}}});

  CHECK(describe(*before) == description);
  int changes = 0;
  after.nodes.for_each_change(before->nodes, [&](Slot, const SceneNode* old, const SceneNode* now) {
    ++changes;
    CHECK(now->instances.xyz.same_as(xyz));
    CHECK(now->instances.colors.same_as(old->instances.colors));
  });
  CHECK(changes == 1);
}

TEST_CASE("a slot table finds the changes across chunks and pages") {
  SlotTable<int> before;
  for (const Slot slot : {0, 31, 32, 5000}) before.set(slot, std::make_shared<int>(1));
  SlotTable<int> now = before;
  now.set(31, nullptr);
  now.set(5000, std::make_shared<int>(2));
  now.set(20000, std::make_shared<int>(3));
  std::vector<Slot> changed;
  now.for_each_change(before, [&](Slot slot, const int*, const int*) { changed.push_back(slot); });
  CHECK(changed == std::vector<Slot>{31, 5000, 20000});
  CHECK(*before.get(5000) == 1);
  CHECK(now.get(kNoSlot) == nullptr);
}

TEST_CASE_FIXTURE(Fixture, "a step that fails at its end leaves no trace") {
  AddNode shiny = box("shiny");
  shiny.material = "steel";
  apply({SetMaterial{"steel", {}, true}, shiny, box("arm"), box("hand", 1, "arm")});
  const VersionPtr before = scene.version();

  CHECK(refused([&] {
          apply({RemoveNode{"arm"}, box("new", 3), box("arm", 5), RemoveNode{"shiny"},
                 RemoveMaterial{"steel"}, SetLight{"lamp", {}, true},
                 SetSettings{{{"preset", "fast"}}}, RemoveNode{"nothing"}});
        }) == R"(unknown_name nodes["nothing"])");

  CHECK(scene.version() == before);
  CHECK(scene.find_node("new") == nullptr);
  CHECK(scene.find_id(3) == InstanceName{"hand", 0});
  CHECK(refusal_of(RemoveMaterial{"steel"}) == R"(name_in_use materials["steel"])");
  const SceneVersion& after = apply({box("new"), RemoveNode{"arm"}, SetLight{"lamp", {}, true}});
  CHECK(after.step == 2);
  CHECK(after.node_count == 2);
  CHECK(after.settings->layer.empty());
  CHECK(scene.find_node("new")->first_id == 4);
}

TEST_CASE_FIXTURE(Fixture, "arrays that pass the verifier are still checked") {
  apply({box("b", 2)});
  const auto update = [&](Instances given) {
    return refusal_of(UpdateNode{"b", std::move(given)});
  };
  CHECK(update({.xyz = array({0, 0, 0, 0, kNan, 0})}) == R"(out_of_range nodes["b"].xyz)");
  CHECK(update({.xyz64 = array<double>({0, -1e300, 0})}) == R"(out_of_range nodes["b"].xyz)");
  CHECK(update({.xyz = array({1, 2, 3, 4})}) == R"(invalid_argument nodes["b"].xyz)");
  CHECK(update({.xyz = array({1, 2, 3}), .xyz64 = array<double>({1, 2, 3})}) ==
        R"(invalid_argument nodes["b"].xyz)");
  CHECK(update({.xyzw = array({0, 0, 0, 1, 0, -0.0, 0, 0})}) == R"(out_of_range nodes["b"].xyzw)");
  CHECK(update({.scales = array({1, kInfinity, 1})}) == R"(out_of_range nodes["b"].scales)");
  CHECK(update({.colors = array({255, 0, 0, 1})}) == R"(out_of_range nodes["b"].colors)");
  CHECK(update({.colors = array({kNan, 0, 0, 1})}) == R"(out_of_range nodes["b"].colors)");
  CHECK(update({.worlds = array<std::int32_t>({-2})}) == R"(out_of_range nodes["b"].worlds)");
  CHECK(update({.xyzw = array({0, 0, -3, 0}), .scales = array({-1, 0, 1})}) == "no error");
  CHECK(refusal_of(UpdateNode{.name = "b", .vertices = array({0, 0, 0})}) ==
        R"(invalid_argument nodes["b"].vertices)");
  CHECK(refusal_of(UpdateNode{.name = "b", .teleport = array<std::uint8_t>({1, 0, 0})}) ==
        R"(invalid_argument nodes["b"].teleport)");
  CHECK(refused([&] { deliver(scene, main, {.time = kNan}); }) == "out_of_range time");
}

TEST_CASE_FIXTURE(Fixture, "a bad number is found wherever it lies in a long array") {
  apply({box("b", 37)});
  for (std::size_t bad = 0; bad < 37 * 3; ++bad) {
    std::vector<float> xyz(37 * 3, 1);
    xyz[bad] = -kNan;
    const std::string message = message_of([&] { apply({UpdateNode{"b", {.xyz = Array(xyz)}}}); });
    CHECK(message.starts_with(R"(nodes["b"].xyz: row )" + std::to_string(bad / 3) + " "));
  }
}

TEST_CASE_FIXTURE(Fixture, "a new node is checked") {
  apply({box("three", 3)});
  const auto shaped = [&](Geometry shape) {
    return refusal_of(AddNode{.name = "n", .geometry = std::move(shape)});
  };
  const std::string bad_shape = R"(invalid_argument nodes["n"].shape)";
  CHECK(shaped({ShapeKind{99}, {1, 1, 1}}) == bad_shape);
  CHECK(shaped({ShapeKind::box, {1, 0, 1}}) == bad_shape);
  CHECK(shaped({ShapeKind::cone, {1, 1, kNan}}) == bad_shape);
  CHECK(shaped({ShapeKind::capsule, {1, 1, 0.5}}) == bad_shape);
  CHECK(shaped({ShapeKind::mesh}) == bad_shape);
  CHECK(refusal_of(box("three")) == R"(name_in_use nodes["three"])");
  CHECK(refusal_of(box("n", ~0U)) == R"(limit_exceeded nodes["n"].count)");
  CHECK(refusal_of(box("n", 2, "three")) == R"(invalid_argument nodes["n"].count)");
  CHECK(refusal_of(box("n", 1, "n")) == R"(unknown_name nodes["n"].parent)");
  CHECK(refusal_of(AddNode{.name = "n", .material = "x"}) == R"(unknown_name nodes["n"].material)");
  CHECK(refusal_of(AddNode{.name = "n", .first_id = 3}) == R"(out_of_range nodes["n"].first_id)");
  CHECK(refusal_of(AddNode{.name = "n", .first_id = ~0U}) == R"(out_of_range nodes["n"].first_id)");
  CHECK(message_of([&] { apply({RemoveNode{"trhee"}}); }).ends_with(R"(did you mean "three"?)"));
}

TEST_CASE_FIXTURE(Fixture, "a chain of nodes has a limit, and goes with its root") {
  constexpr std::uint32_t kDepth = 1024;
  scene.set_limits(Limits::configured());
  std::vector<Edit> chain{box("1")};
  for (std::uint32_t i = 2; i <= kDepth; ++i) {
    chain.emplace_back(box(std::to_string(i), 1, std::to_string(i - 1)));
  }
  CHECK(apply(chain).node_count == kDepth);
  CHECK(refusal_of(box("n", 1, "1024")) == R"(limit_exceeded nodes["n"].parent)");
  CHECK(apply({RemoveNode{"2"}}).instance_count == 1);
}

TEST_CASE_FIXTURE(Fixture, "ids count up, and wrap into the gaps at the end of the block") {
  apply({box("a", 10), box("b", 5), RemoveNode{"a"}, box("c", 2)});
  CHECK(scene.find_id(13) == InstanceName{"b", 2});
  CHECK(scene.find_id(16) == InstanceName{"c", 0});
  for (const std::uint32_t unused : {0U, 10U, 18U}) CHECK_FALSE(scene.find_id(unused));
  apply({box("rest", kIdBlockSize - 18), box("d", 10)});
  CHECK(scene.find_id(kIdBlockSize - 1)->node == "rest");
  CHECK(scene.find_node("d")->first_id == 1);
  CHECK(refusal_of(box("e")) == R"(limit_exceeded nodes["e"].count)");
}

TEST_CASE_FIXTURE(Fixture, "a cut or time going backwards starts an episode") {
  CHECK(scene.apply(main, {.time = -5, .edits = {box("b")}})->episode == 0);
  CHECK(scene.apply(main, {})->time == -5);
  CHECK(scene.apply(main, {.time = 2})->episode == 0);
  CHECK(scene.apply(main, {.time = 1})->episode == 1);
  CHECK(scene.apply(main, {.number = 10, .cut = true})->episode == 2);
  CHECK(refused([&] { scene.apply(main, {.number = 10}); }) == "out_of_range number");
}

TEST_CASE("meshes and textures are checked, and named by their content") {
  const auto mesh = [](MeshData data) { return refused([&] { make_mesh(data); }); };
  const MeshData good = *triangle();
  CHECK(mesh({.vertices = good.vertices, .faces = array<std::uint32_t>({0, 1, 3})}) ==
        "out_of_range faces");
  CHECK(mesh({.vertices = good.vertices}) == "invalid_argument faces");
  CHECK(mesh({.vertices = array({0, kNan, 0}), .faces = good.faces}) == "out_of_range vertices");
  CHECK(mesh({.vertices = good.vertices, .faces = good.faces, .uv = array({0, 0})}) ==
        "invalid_argument uv");
  CHECK(refused([] { make_texture({.width = 2, .height = 1, .rgba = pixel(0)->rgba}); }) ==
        "invalid_argument texture");
  CHECK(triangle(1)->hash == good.hash);
  CHECK(triangle(2)->hash != good.hash);
}

TEST_CASE("an unused resource stays in a bounded cache, and a used one always") {
  Scene scene(2000);
  const Writer writer = scene.join("main");
  const auto add = [&](const char* name, float size) {
    return Step{
        .edits = {AddNode{.name = name, .geometry = {ShapeKind::mesh, {}, triangle(size)}}}};
  };
  CHECK(refused([&] { scene.apply(writer, through_wire(add("a", 1))); }) ==
        R"(unknown_name nodes["a"].mesh)");
  deliver(scene, writer, add("a", 1));
  for (int size = 2; size < 200; ++size) scene.resources().add(triangle(static_cast<float>(size)));
  CHECK(scene.resources().find(triangle(1)->hash));
  CHECK_FALSE(scene.resources().find(triangle(2)->hash));
  CHECK(scene.resources().size_bytes() < 2000);

  scene.apply(writer, {.edits = {RemoveNode{"a"}}});
  CHECK_NOTHROW(scene.apply(writer, through_wire(add("again", 1))));
  CHECK_FALSE(Scene().resources().find(triangle(1)->hash));
}
