#include "tests/fuzz/message_seeds.hpp"

#include "protocol/recording/transitions.hpp"

namespace oriel::fuzz {
namespace {

Picture random_picture(const RandomEdits& random, const Scene& scene) {
  Picture picture{.framing = {.size = {8, 6}, .world = 1},
                  .channels = {Channel::color, Channel::depth},
                  .settings = {{"tone.exposure", 2}, {"weather.changes", "rain at 1 over 2"}},
                  .encoding = static_cast<Encoding>(random.below(3)),
                  .hidden = {"a"},
                  .selected = {1, 2}};
  const SceneNode* node = scene.find_node(random.node_name());
  if (random.one_in(2)) {
    picture.cameras = {random.camera()};
    if (node != nullptr && node->count == 1) picture.cameras[0].parent = node->name;
    if (node != nullptr && node->count > 1) picture.follow = node->first_id;
  } else if (random.one_in(2)) {
    picture.framing.eye = {1, 2, 3};
    picture.framing.target = {0, 0, 1};
  }
  return picture;
}

/// One of each kind but those that edit a scene.
std::vector<Body> other_messages(const RandomEdits& random, const Scene& scene) {
  const Bytes pixels(std::vector<std::byte>(32));
  const Point point{1, 2, 3};
  return {
      Hello{.scene = "s"},
      Challenge{},
      Login{.producer = "late", .process = 3, .id_base = 5U << 24, .temporary = 5},
      Welcome{Role::edit, "1", "device", true, 1, "token", {{"/path"}}, true, "address"},
      AcceptSharedMemory{},
      Release{1},
      QueryResources{{Hash{1}}},
      Flush{},
      Capture{random_picture(random, scene), true},
      SetView{1, random_picture(random, scene), 30, true, 1},
      CloseView{1},
      FrameAck{1, 2, 3},
      QueryNames{{1, 2}},
      QueryStatus{},
      Done{},
      Failure{ErrorCode::busy, "path", "reason", 1, 2},
      StepAck{1},
      MissingResources{{Hash{1}}},
      Segment{1, "/path", 2},
      Frames{.alpha = true,
             .frames = {{random.camera(),
                         {{.bytes = pixels}, {Channel::depth, Encoding::raw, {}, 1, 8, 32}}}},
             .diverged = {"a[0]"}},
      Names{{"a"}, {1}},
      Status{.version = "1",
             .passes = {{"shade", 1}},
             .scenes = {{.name = "s", .producers = {{"main", 1, true}}, .temporary = 1}},
             .glass = {true, "opengl"}},
      Ping{},
      Panel{{{"gain", ControlKind::slider, 1, 0, 2, 0.5}, {"on", ControlKind::toggle, 1}}, true},
      Samples{{{"energy", 1, {{1, 2, 3}}}}},
      ControlInput{"main", "gain", 1},
      Pick{1, "a", 1, point, point},
      Drag{1, "a", 1, point, point, point},
      Demand{true},
      Locate{1, 1, point},
      Location{"a", 1, point, point, point, point},
      DeleteScene{},
      Poll{true},
      Topic{"s", "main", true},
      Seek{1},
      Saved{1, "failure"}};
}

}  // namespace

std::vector<Body> random_session(const RandomEdits& random) {
  const bool replica = random.one_in(5);
  Scene scene;
  std::vector<Writer> writers{scene.join("main")};
  std::vector<Body> session;
  for (const char* name : {"other", ""}) {
    if (!random.one_in(3)) continue;
    session.emplace_back(Login{.producer = name});
    writers.push_back(scene.join(name));
  }
  TransitionEncoder encoder;
  Snapshot now;
  for (int left = 1 + random.below(5); left > 0; --left) {
    const auto sender = static_cast<std::size_t>(random.below(static_cast<int>(writers.size())));
    Step step = valid_step(random, scene, writers[sender]);
    step.merged = sender;
    now.advance(scene.version());
    if (replica) {
      session.emplace_back(Transition{encoder.encode(now), 1});
      continue;
    }
    for (const Resource& resource : resources_of(step)) session.emplace_back(Upload{resource});
    session.emplace_back(std::move(step));
  }
  if (replica) return session;

  const std::vector<Body> others = other_messages(random, scene);
  if (random.one_in(3)) session.emplace_back(Capture{random_picture(random, scene)});
  static std::size_t turn = 0;
  session.push_back(others[turn++ % others.size()]);
  return session;
}

}  // namespace oriel::fuzz
