#include <rapidcheck.h>

#include <cstdlib>

#include "protocol/recording/transitions.hpp"
#include "protocol/scene_queries.hpp"
#include "protocol/texts.hpp"
#include "tests/protocol/support.hpp"

using namespace oriel;
using namespace oriel::test;

namespace {

int below(int end) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, end)); }
bool one_in(int n) { return below(n) == n - 1; }

/// Few names, so that edits meet each other.
std::string any_name() { return {static_cast<char>('a' + below(4))}; }

/// Often none; else one row or `count`, from `low` to `low` + 1.
template <class T>
Array<T> any_rows(std::size_t width, std::uint32_t count, int low = 0) {
  if (!one_in(3)) return {};
  std::vector<T> numbers(width * (one_in(3) ? 1 : count));
  for (T& number : numbers) number = static_cast<T>(low + below(2));
  return Array(std::move(numbers));
}

Instances any_instances(std::uint32_t count) {
  Instances instances{.xyz = any_rows<float>(3, count),
                      .xyzw = any_rows<float>(4, count, 1),
                      .scales = any_rows<float>(3, count),
                      .colors = any_rows<float>(4, count),
                      .worlds = any_rows<std::int32_t>(1, count, -1),
                      .scalars = any_rows<float>(1, count)};
  if (instances.xyz.empty()) instances.xyz64 = any_rows<double>(3, count);
  return instances;
}

Patch any_patch(std::initializer_list<const char*> paths) {
  Patch patch;
  for (const char* path : paths) {
    if (one_in(2)) patch[path] = one_in(3) ? Value() : Value(below(4) / 4.0);
  }
  return patch;
}

Patch any_style() {
  if (!one_in(3)) return {};
  Patch patch = any_patch({"opacity"});
  for (const char* path : {"material", "legend_title", "remap.a", "remap.b c.d"}) {
    if (one_in(5)) patch[path] = one_in(3) ? Value() : Value(any_name());
  }
  if (one_in(4)) patch["visible"] = one_in(2);
  if (one_in(6)) patch["remap"] = {};
  if (one_in(6)) patch["color_map_image"] = glow(static_cast<float>(below(2)));
  return patch;
}

Array<char> any_texts(std::uint32_t count) {
  return pack_texts(std::vector(one_in(2) ? 1 : count, any_name()));
}

/// It may well be one that the scene refuses.
Edit any_edit(const Mirror& mirror) {
  const std::string name = any_name();
  const SceneNode* node = mirror.find_node(name);
  switch (below(12)) {
    case 0:
      return RemoveNode{name};
    case 1:
      return RemoveMaterial{name};
    case 2:
      return RemoveLight{name};
    case 3:
      return SetLight{name, any_patch({"intensity", "range"}), one_in(2),
                      one_in(2) ? any_name() : ""};
    case 4:
      return SetSettings{any_patch({"sun.intensity", "tone.exposure"})};
    case 5:
    case 6: {
      Patch patch = any_patch({"metallic", "roughness"});
      const char* image = one_in(2) ? "base_color_texture" : "base_color_texture.image";
      if (one_in(4)) patch[image] = pixel(static_cast<std::uint8_t>(below(3)));
      return SetMaterial{name, patch, one_in(2)};
    }
    default:
      break;
  }
  if (node == nullptr) {
    AddNode add = box(name, one_in(2) ? 1 : 3, one_in(2) ? any_name() : "");
    if (one_in(3)) add.material = any_name();
    if (one_in(3)) add.geometry = {ShapeKind::mesh, {}, triangle(static_cast<float>(1 + below(2)))};
    if (add.geometry.mesh && one_in(2)) add.geometry.form = Form::height_map;
    if (!add.parent.empty() && one_in(3)) add.parent_instance = below(3);
    if (one_in(6)) add.count = 0;
    add.part_of_parent = !add.parent.empty() && one_in(2);
    add.instances = any_instances(add.count);
    add.style = any_style();
    if (one_in(6)) {
      add.geometry = {};
      add.annotation = Annotation::labels;
      add.texts = any_texts(add.count);
    }
    return add;
  }
  const bool replaces = one_in(2);
  const std::uint32_t count = replaces ? below(5) : node->count;
  UpdateNode update{.name = name,
                    .instances = any_instances(count),
                    .teleport = any_rows<std::uint8_t>(1, count),
                    .diverged = any_rows<std::uint8_t>(1, count),
                    .drop_scalars = one_in(6)};
  if (replaces) update.count = count;
  // From so few that nodes take over each other's.
  if (replaces && one_in(2)) update.first_id = 1 + below(8);
  if (node->geometry.mesh) {
    update.vertices = any_rows<float>(9, 1);
    update.vertex_scalars = any_rows<float>(3, 1);
    update.heights = any_rows<float>(1, 1);
    if (!update.heights.empty())
      update.height_runs = array<std::uint32_t>({static_cast<std::uint32_t>(below(4)), 1});
  }
  if (one_in(3)) update.material = one_in(3) ? "" : any_name();
  if (one_in(4)) update.layer = any_name();
  if (one_in(4)) update.label = below(3);
  update.style = any_style();
  if (node->annotation == Annotation::labels && one_in(2)) update.texts = any_texts(count);
  return update;
}

/// A scene that follows another by transitions.
struct Follower {
  TransitionEncoder encoder;
  TransitionDecoder decoder;
  Scene scene;

  void check(const Snapshot& source) {
    const Snapshot& copy = decoder.decode(encoder.encode(source));
    RC_ASSERT(describe(copy) == describe(source));
    scene.adopt(copy.version);
    copy.version->nodes.for_each(
        [&](Slot, const SceneNode& node) { RC_ASSERT(scene.find_node(node.name) == &node); });
  }
};

void same_scene_every_way() {
  Mirror mirror;
  Fixture direct;
  Fixture each;
  Fixture merged;
  for (Fixture* fixture : {&direct, &each, &merged}) {
    fixture->scene.apply(fixture->main, snapshot(*mirror.version()));
  }

  std::optional<Delta> unsent;
  Snapshot now;
  Follower close_behind;
  Follower far_behind;
  for (int steps = 1 + below(20); steps > 0; --steps) {
    Step step;
    for (int edits = below(8); edits > 0; --edits) {
      const Edit edit = any_edit(mirror);
      if (refused([&] { mirror.edit(edit); }) == "no error") {
        step.edits.push_back(edit);
      } else {
        // The daemon refuses it too, and must then undo the edits before it.
        Step doomed = step;
        doomed.edits.push_back(edit);
        RC_ASSERT(refused([&] { deliver(direct.scene, direct.main, doomed); }) != "no error");
      }
    }
    if (one_in(2)) step.time = below(5);
    step.cut = one_in(6);
    deliver(direct.scene, direct.main, step);
    const std::string expected = describe(*direct.scene.version());
    now.advance(direct.scene.version());
    close_behind.check(now);
    if (one_in(5)) far_behind.check(now);

    const Delta delta = mirror.commit(step.time, step.cut);
    deliver(each.scene, each.main, delta.step());
    RC_ASSERT(describe(*each.scene.version()) == expected);
    RC_ASSERT(each.scene.version()->episode == direct.scene.version()->episode);

    if (unsent) {
      unsent->merge(delta);
    } else {
      unsent = delta;
    }
    if (steps == 1 || one_in(5)) {
      deliver(merged.scene, merged.main, unsent->step());
      unsent.reset();
      RC_ASSERT(describe(*merged.scene.version()) == expected);
    }
  }
  Follower().check(now);
  for (const VersionPtr& source : {mirror.version(), direct.scene.version()}) {
    Fixture restored;
    deliver(restored.scene, restored.main, snapshot(*source));
    RC_ASSERT(describe(*restored.scene.version()) == describe(*direct.scene.version()));
  }
}

}  // namespace

TEST_CASE(
    "edits give the same scene directly, step by step, merged, through a snapshot and by "
    "transitions") {
  setenv("RC_PARAMS", "seed=1 max_success=300", 0);
  CHECK(rc::check(same_scene_every_way));
}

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
