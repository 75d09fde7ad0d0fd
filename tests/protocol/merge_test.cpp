#include "protocol/scene_queries.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

TEST_CASE("merging keeps jumps and cuts, counts the steps, and forgets what came and went") {
  Mirror mirror;
  mirror.edit(box("b", 3));
  mirror.commit(1);
  mirror.edit(UpdateNode{.name = "b", .teleport = array<std::uint8_t>({1, 0, 0})});
  Delta delta = mirror.commit(0);
  for (int i = 0; i < 100; ++i) {
    const std::string name = "spark " + std::to_string(i);
    mirror.edit(SetMaterial{name, {}, true});
    mirror.edit(box(name));
    delta.merge(mirror.commit());
    mirror.edit(RemoveNode{name});
    mirror.edit(RemoveMaterial{name});
    mirror.edit(UpdateNode{.name = "b", .teleport = array<std::uint8_t>({0, 0, 1})});
    delta.merge(mirror.commit(5));
  }
  const Step step = delta.step();
  CHECK(step.number == 202);
  CHECK(step.merged == 200);
  CHECK(step.cut);
  REQUIRE(step.edits.size() == 1);
  CHECK(values(std::get<UpdateNode>(step.edits[0]).teleport) == std::vector<std::uint8_t>{1, 0, 1});
}

TEST_CASE_FIXTURE(Fixture,
                  "a diverged body keeps its last pose, and fails its own world's captures") {
  Mirror mirror;
  AddNode add = box("b", 3);
  add.instances = {.xyz64 = array<double>({1, 1, 1, 2, 2, 2, 3, 3, 3}),
                   .worlds = array<std::int32_t>({0, 1, 2})};
  mirror.edit(add);
  mirror.edit(UpdateNode{"b",
                         {.xyz = array({4, 4, 4, 5, kNan, 5, 6, 6, 6}),
                          .xyzw = array({1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0})}});
  deliver(scene, main, mirror.commit().step());

  const Instances& shown = scene.find_node("b")->instances;
  CHECK(values(shown.xyz) == std::vector<float>{4, 4, 4, 2, 2, 2, 3, 3, 3});
  CHECK(values(shown.xyzw) == std::vector<float>{1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1});
  const auto capture = [&](std::uint32_t world) {
    return message_of([&] { check_not_diverged(*scene.version(), {{Camera{.world = world}}}); });
  };
  CHECK(capture(0) == "no error");
  CHECK(capture(1).ends_with("for b[1]"));
  CHECK(capture(2).ends_with("for b[2]"));

  mirror.edit(UpdateNode{"b", {.xyz = array({0, 0, 0})}});
  deliver(scene, main, mirror.commit().step());
  CHECK(capture(1) == "no error");
}

TEST_CASE_FIXTURE(Fixture, "ids outlast changing counts, and never run out") {
  const auto resize = [&](const char* name, std::uint32_t count) {
    apply({UpdateNode{.name = name, .count = count}});
    return scene.find_node(name)->first_id;
  };
  apply({box("a", 0), box("b", 0), box("still", 2)});
  const std::uint32_t first = resize("a", 10);
  CHECK(scene.find_node("still")->first_id == 1);
  resize("b", 10);
  CHECK(resize("a", 50000) == first);
  CHECK(scene.find_id(first + 49999) == InstanceName{"a", 49999});
  CHECK(resize("a", 0) == first);
  CHECK(!scene.find_id(first));
  // Between them these ask for some thousand times the ids that there are.
  for (std::uint32_t step = 0; step < 5000; ++step) {
    resize("a", step * 2654435761U % 4000000);
    resize("b", step * 40503U % 4000000);
  }
  resize("a", 0);
  resize("b", 0);
  CHECK(scene.version()->instance_count == 2);
  CHECK(resize("a", 16777213) == 3);

  apply({RemoveNode{"a"}, box("rider", 2, "still")});
  for (const char* name : {"still", "rider"}) {
    CHECK(refusal_of(UpdateNode{.name = name, .count = 3}).starts_with("invalid_argument"));
  }
}
