#include "server/limits.hpp"
#include "tests/server/running_scene.hpp"

namespace oriel::test {
namespace {

/// Takes frames until the one of that step.
Frames watch_until(RawClient& viewer, std::uint64_t step) {
  while (true) {
    auto frames = viewer.expect<Frames>();
    viewer.send_bytes(encode({0, FrameAck{frames.view, frames.sequence}}).joined().span());
    if (frames.step >= step) return frames;
  }
}

}  // namespace

TEST_CASE_FIXTURE(RunningScene, "two viewers follow every step beside a frozen one") {
  RawClient frozen(daemon.view_address(), {});
  frozen.ask<Done>(SetView{1, depth_from_above({2048, 1024})});  // more than the socket holds
  RawClient near(daemon.view_address(), {});
  near.ask<Done>(SetView{1, depth_from_above()});
  RawClient far(daemon.view_address(), {});
  Picture from_higher = depth_from_above();
  from_higher.cameras = {Camera::look_at({0, 0, 20}, {0, 0, 0}, 45, {8, 8})};
  far.ask<Done>(SetView{.view = 7, .picture = from_higher, .max_fps = 200});

  constexpr std::uint64_t kSteps = 40;
  for (std::uint64_t step = 2; step <= kSteps; ++step) {
    const float height = 0.1F * static_cast<float>(step);
    producer.ask<StepAck>(move_box(height));
    CHECK(first_depth(watch_until(near, step)) ==
          doctest::Approx(expected_depth(height)).epsilon(1e-4));
    CHECK(first_depth(watch_until(far, step)) ==
          doctest::Approx(expected_depth(height) + 10).epsilon(1e-4));
  }
  CHECK(status().views == 3);

  // Thawed, it gets what was in flight and then the newest step, not the ones between.
  const Frames newest = watch_until(frozen, kSteps);
  CHECK(newest.sequence <= server::kMaxFramesInFlight + 1);
  CHECK(newest.dropped > 0);
  CHECK(first_depth(newest) == doctest::Approx(expected_depth(4)).epsilon(1e-4));
  CHECK(status().frames_dropped >= newest.dropped);
}

TEST_CASE_FIXTURE(RunningScene,
                  "a still view renders nothing until its camera or the scene moves") {
  RawClient viewer(daemon.view_address(), {});
  viewer.ask<Done>(SetView{1, depth_from_above()});
  watch_until(viewer, 1);
  for (int round = 0; round < 3; ++round) check_box_at(viewer, 0);  // each a turn of the device
  CHECK(status().frames_sent == 1);

  viewer.ask<Done>(SetView{1, depth_from_above({4, 2})});
  CHECK(watch_until(viewer, 1).frames.at(0).camera.width == 4);
  viewer.ask<Done>(CloseView{1});
  producer.ask<StepAck>(move_box(1));
  check_box_at(viewer, 1);
  CHECK(status().frames_sent == 2);
}

TEST_CASE_FIXTURE(RunningScene, "a view without a camera frames the scene once") {
  RawClient viewer(daemon.view_address(), {});
  viewer.ask<Done>(SetView{1, {.framing = {.size = {32, 32}}}});
  const Camera first = watch_until(viewer, 1).frames.at(0).camera;
  producer.ask<StepAck>(move_box(30));
  CHECK(watch_until(viewer, 2).frames.at(0).camera == first);
}

TEST_CASE_FIXTURE(RunningScene, "a view whose node is missing says so once, and waits for it") {
  RawClient viewer(daemon.view_address(), {});
  Picture riding = depth_from_above();
  riding.cameras[0].parent = "drone";
  viewer.ask<Done>(SetView{3, riding});
  CHECK(viewer.expect<Failure>().view == 3);
  producer.ask<StepAck>(move_box(1));
  check_box_at(viewer, 1);
  producer.ask<StepAck>(Step{.edits = {AddNode{.name = "drone"}}});
  CHECK(first_depth(watch_until(viewer, 3)) == doctest::Approx(expected_depth(1)).epsilon(1e-4));
}

}  // namespace oriel::test
