#include "server/fair_queue.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <utility>

namespace oriel::test {
namespace {

using doctest::Approx;
using server::Clock;

/// Times are in seconds.
struct Lane {
  double camera_seconds = 0;
  /// From the end of a slice until it has more; 0 if it always has.
  double absence = 0;
  std::size_t cameras = 1;
  double back_at = 0;

  bool present = false;
  int slices = 0;
  double used = 0;
  double longest_wait = 0;
};

void simulate(const std::vector<Lane*>& lanes, double seconds) {
  server::FairQueue queue;
  double now = 0;
  const auto at = [](double time) { return Clock::time_point(server::from_seconds(1000 + time)); };
  const auto clock = [&] { return at(now); };
  while (now < seconds) {
    for (Lane* lane : lanes) {
      if (lane->back_at <= now && !std::exchange(lane->present, true))
        queue.arrive(lane, at(lane->back_at));
    }
    const auto order = queue.order();
    if (order.empty() || queue.hold_before(order.front(), clock())) {
      now += 0.0002;
      continue;
    }
    Lane& lane = **std::find(lanes.begin(), lanes.end(), order.front());
    const std::size_t cameras = std::min(lane.cameras, queue.fitting_cameras(&lane, 4, clock()));
    const double cost = lane.camera_seconds * static_cast<double>(cameras);
    lane.longest_wait = std::max(lane.longest_wait, now - lane.back_at);
    queue.start(&lane);
    now += cost;
    queue.charge(&lane, cost, cameras, clock());
    ++lane.slices;
    lane.used += cost;
    lane.back_at = now + lane.absence;
    lane.present = lane.absence == 0;
    if (!lane.present) queue.leave(&lane);
  }
}

}  // namespace

TEST_CASE("busy lanes get equal time, whatever their slices cost") {
  Lane light{0.002};
  Lane middle{0.03};
  Lane heavy{0.5};
  simulate({&heavy, &middle, &light}, 60);
  for (const Lane* lane : {&light, &middle, &heavy}) CHECK(lane->used == Approx(20).epsilon(0.03));
}

TEST_CASE("a light view that waits for its viewer gets half the time beside a heavy one") {
  Lane light{.camera_seconds = 0.005, .absence = 0.02};
  Lane heavy{.camera_seconds = 0.5, .absence = 0.001};
  // With a head start, as a viewer that was there first has.
  heavy.back_at = 1;
  simulate({&heavy, &light}, 60);
  // By turns it would get 120.
  CHECK(light.slices == Approx(30 / 0.025).epsilon(0.1));
  CHECK(heavy.used == Approx(30).epsilon(0.1));
  CHECK(light.longest_wait < 0.51);
}

TEST_CASE("a light view that comes second gets its half too") {
  Lane light{.camera_seconds = 0.005, .absence = 0.02, .back_at = 3};
  Lane heavy{0.5};
  simulate({&heavy, &light}, 63);
  CHECK(light.slices == Approx(30 / 0.025).epsilon(0.1));
}

TEST_CASE("the device does not wait for a lane that is seldom there") {
  Lane rare{.camera_seconds = 0.005, .absence = 1};
  Lane heavy{0.1};
  simulate({&heavy, &rare}, 60);
  CHECK(heavy.used > 59);
}

TEST_CASE("a newcomer has saved up no time") {
  Lane first{0.01};
  Lane late{.camera_seconds = 0.01, .back_at = 30};
  simulate({&first, &late}, 40);
  CHECK(late.used == Approx(5).epsilon(0.02));
  CHECK(first.longest_wait < 0.03);
}

TEST_CASE("a batch of captures is cut finer in company") {
  Lane batch{.camera_seconds = 0.01, .cameras = 64};
  simulate({&batch}, 6);
  CHECK(batch.used / batch.slices == Approx(0.64));

  batch = {.camera_seconds = 0.01, .cameras = 64};
  Lane view{.camera_seconds = 0.01, .absence = 0.001};
  simulate({&batch, &view}, 6);
  CHECK(view.longest_wait < 0.05);
  CHECK(batch.used == Approx(3).epsilon(0.1));
}

}  // namespace oriel::test
