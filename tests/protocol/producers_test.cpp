#include <set>

#include "protocol/limits.hpp"
#include "schemas/material.hpp"
#include "schemas/settings.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

const Step kScript{.edits = {SetMaterial{"steel", {}, true}, SetLight{"lamp", {}, true},
                             SetSettings{{{"preset", "high"}}}, box("balls", 3)}};

}  // namespace

TEST_CASE("running a script again replaces its content, with the same ids") {
  Scene scene;
  const Writer first = scene.join("main", 1);
  const std::string once = describe(*scene.apply(first, kScript));
  scene.apply(first, {.edits = {box("extra"), SetSettings{{{"tone.exposure", 2}}}}});
  scene.leave(first);
  CHECK(scene.find_node("extra") != nullptr);

  CHECK(describe(*scene.apply(scene.join("main", 2), kScript)) == once);
  CHECK(scene.find_node("balls")->first_id == 1);
  CHECK(scene.version()->episode == 1);
}

TEST_CASE("a living producer is refused to another process, and taken over by its own") {
  Scene scene;
  const Writer first = scene.join("main", 1);
  scene.apply(first, kScript);
  CHECK(refused([&] { scene.apply(scene.join("main", 2), kScript); }) == "name_in_use producer");
  CHECK(refused([&] { scene.apply(scene.join("main", 0), kScript); }) == "name_in_use producer");

  const Writer second = scene.join("main", 1);
  scene.apply(second, kScript);
  CHECK(refused([&] { scene.apply(first, {.edits = {box("late")}}); }) == "forbidden producer");
  scene.leave(first);
  CHECK(refused([&] { scene.apply(scene.join("main", 2), kScript); }) == "name_in_use producer");
}

TEST_CASE("neither a watcher's empty step nor a failed first step replaces anything") {
  Scene scene;
  const Writer first = scene.join("main", 1);
  scene.apply(first, {.number = 7, .edits = kScript.edits});
  scene.leave(first);
  const VersionPtr before = scene.version();
  const Writer next = scene.join("main", 2);
  CHECK(scene.step_for(next) == 7);
  scene.apply(next, {});
  CHECK_THROWS_AS(scene.apply(next, {.edits = {box("a"), box("a")}}), Error);
  CHECK(scene.version() == before);
  CHECK(scene.find_node("balls") != nullptr);
}

TEST_CASE("producers own their nodes, and each has its own materials") {
  Scene scene;
  scene.apply(scene.join("main"), kScript);
  const Writer other = scene.join("other");
  const auto edit = [&](const Edit& e) {
    return refused([&] { scene.apply(other, {.edits = {e}}); });
  };
  CHECK(edit(box("balls")) == R"(name_in_use nodes["balls"])");
  CHECK(edit(RemoveNode{"balls"}) == R"(forbidden nodes["balls"])");
  CHECK(edit(box("n", 3, "balls")) == R"(forbidden nodes["n"].parent)");
  CHECK(edit(SetMaterial{"steel"}) == R"(unknown_name materials["steel"])");
  CHECK(edit(SetMaterial{"steel", {}, true}) == "no error");
  CHECK(edit(AddNode{.name = "n", .first_id = 2}) == "no error");
  CHECK(scene.find_id(other.id_base + 2)->node == "n");
  CHECK(scene.find_id(2)->node == "balls");
  CHECK(snapshot(*scene.version(), "other").edits.size() == 2);
}

TEST_CASE("a guest edits beside the producers, and outlives their replacement") {
  Scene scene;
  const Writer main = scene.join("main");
  scene.apply(main, {.number = 9, .time = 3, .edits = kScript.edits});
  const Writer guest = scene.join("");
  const VersionPtr version =
      scene.apply(guest, {.edits = {box("prop"), SetMaterial{"steel", {{"metallic", 1}}},
                                    SetSettings{{{"tone.exposure", 2}}}}});
  CHECK(version->materials.get(0)->values->metallic == 1);
  CHECK(version->step == 9);
  CHECK(version->time == 3);
  CHECK(refused([&] { scene.apply(guest, {.replace = true}); }) == "forbidden replace");

  scene.apply(scene.join(""), {.edits = {box("second")}});
  scene.apply(main, {.replace = true});
  CHECK(scene.version()->node_count == 2);
  CHECK(scene.version()->settings->layer == Patch{{"tone.exposure", 2}});
}

TEST_CASE("a producer's ids are its own, and the same after a restart in any order") {
  constexpr int kMost = kIdBlockCount - 2;
  Scene scene;
  std::vector<Writer> writers;
  std::set<std::uint32_t> bases{scene.join("main").id_base, scene.join("").id_base};
  for (int i = 0; i < kMost; ++i) {
    writers.push_back(scene.join("sim " + std::to_string(i)));
    CHECK(bases.insert(writers.back().id_base).second);
  }
  CHECK(refused([&] { scene.join("one more"); }) == "limit_exceeded producer");
  scene.leave(writers[5]);
  CHECK(scene.join("one more").id_base == writers[5].id_base);

  Scene restarted;
  for (int i = kMost - 1; i >= 0; --i) {
    const std::uint32_t base = writers[i].id_base;
    CHECK(restarted.join("sim " + std::to_string(i), 0, base).id_base == base);
  }
}
