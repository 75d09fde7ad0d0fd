#include <doctest/doctest.h>

#include "server/streams/refinement.hpp"
#include "tests/streams/simulated_view.hpp"

namespace oriel::test {
namespace {

using namespace std::chrono_literals;
using doctest::Approx;

struct Summary {
  double fps = 0;
  double bit_rate = 0;
  /// The worst, from the start of drawing to the viewer.
  double delay = 0;
  double smallest = 1;
  int keys = 0;
  int jpegs = 0;
};

Summary watch(SimulatedView& view, double seconds) {
  Summary summary;
  for (const SimulatedView::Frame& frame : view.run(seconds)) {
    summary.fps += 1 / seconds;
    summary.bit_rate += frame.bits / seconds;
    summary.delay = std::max(summary.delay, frame.arrived - frame.started);
    summary.smallest = std::min(summary.smallest, frame.scale);
    summary.keys += frame.key ? 1 : 0;
    summary.jpegs += frame.jpeg ? 1 : 0;
  }
  return summary;
}

}  // namespace

TEST_CASE("a view keeps one round trip's worth of frames in flight") {
  CHECK(server::frames_in_flight(1e-4, 1 / 60.0, 0) == 1);
  CHECK(server::frames_in_flight(0.08, 1 / 30.0, 0) == 3);
  CHECK(server::frames_in_flight(0.08, 1 / 60.0, 1) == 6);
  CHECK(server::frames_in_flight(9, 1e-300, 0) == 16);
}

TEST_CASE("late timers do not lower the frame rate, and input does not raise it") {
  server::FramePacer pacer;
  const server::Clock::time_point start(1h);
  CHECK(pacer.next_start(1e6, false) < start);
  pacer.on_started(start, 0.25);
  pacer.on_started(start + 260ms, 0.25);
  CHECK(pacer.next_start(0.25, false) == start + 500ms);
  CHECK(pacer.next_start(0.25, true) <= start + 260ms);
  pacer.on_started(start + 270ms, 0.25);
  CHECK(pacer.next_start(0.25, true) == start + 500ms);
  CHECK(pacer.next_start(0.25, false) == start + 750ms);
  pacer.on_started(start + 9s, 0.25);
  CHECK(pacer.next_start(0.25, false) == start + 9250ms);
}

TEST_CASE("any link is well used at 30 frames a second, with no queue and hardly a key frame") {
  for (const double capacity : {1e6, 3e6, 10e6}) {
    for (const double round_trip : {0.005, 0.08, 0.25}) {
      for (const double jitter : {0.0, 0.02}) {
        INFO(capacity, " bit/s, ", round_trip, " s, jitter ", jitter);
        SimulatedView view;
        view.capacity = capacity;
        view.round_trip = round_trip;
        view.jitter = jitter;
        view.run(8);
        const Summary steady = watch(view, 30);
        CHECK(steady.fps > (jitter > 0 ? 27 : 29.5));
        CHECK(steady.bit_rate > (jitter > 0 ? 0.45 : 0.6) * capacity);
        CHECK(steady.delay < round_trip / 2 + (steady.keys > 0 || jitter > 0 ? 0.16 : 0.06));
        CHECK(steady.keys <= 2);
      }
    }
  }
}

TEST_CASE("a fast link and device get the full size, four samples and 60 frames a second") {
  SimulatedView view;
  view.capacity = 1e9;
  view.round_trip = 0.001;
  view.run(1);
  const Summary steady = watch(view, 5);
  CHECK(steady.fps == Approx(60).epsilon(0.01));
  CHECK(steady.smallest == 1);
  CHECK(view.adaptation.quantizer() == server::quantizer_of(85));
  CHECK(view.adaptation.effort().samples == 4);
  view.conditions.crowded = true;
  view.run(0.1);
  CHECK(view.adaptation.effort().samples == 1);
}

TEST_CASE("busy video takes no more of a fast link than it needs, and keeps its size") {
  SimulatedView view;
  view.capacity = 1e8;
  view.conditions.video = true;
  view.detail = 1;
  view.run(3);
  const Summary steady = watch(view, 5);
  CHECK(steady.bit_rate / steady.fps == Approx(0.5 * 1280 * 720).epsilon(0.15));
  view.detail = 2.5;
  CHECK(watch(view, 5).smallest == 1);
  CHECK(view.adaptation.quantizer() == Approx(36));
}

TEST_CASE("busy video goes as JPEGs of the full quality, for as long as the link carries them") {
  SimulatedView view;
  view.capacity = 1e9;
  view.round_trip = 0.001;
  view.conditions.video = true;
  view.detail = 0.1;
  CHECK(watch(view, 5).jpegs == 0);
  view.detail = 1;
  view.run(1);
  CHECK(watch(view, 5).jpegs == Approx(300).epsilon(0.01));
  CHECK(view.adaptation.quantizer() == server::quantizer_of(85));
  view.capacity = 4e7;
  view.run(1);
  const Summary narrow = watch(view, 20);
  CHECK(narrow.jpegs == 0);
  CHECK(narrow.smallest == 1);
  CHECK(narrow.fps > 59);
}

TEST_CASE("a crowd that is short of cores shrinks only where JPEGs do not fit") {
  for (const double capacity : {3e7, 2e8}) {
    SimulatedView view;
    view.capacity = capacity;
    view.conditions = {.pixels = 1280 * 720, .max_fps = 30, .crowded = true, .video = true};
    view.detail = 0.1;
    view.video_seconds = 5e-8;
    view.run(5);
    const Summary steady = watch(view, 5);
    CHECK((steady.jpegs > 0) == (capacity > 1e8));
    CHECK((steady.smallest == 1) == (capacity > 1e8));
  }
}

TEST_CASE("a view follows a link that narrows, and comes back") {
  SimulatedView view;
  view.run(5);
  CHECK(view.estimate.capacity() == Approx(10e6).epsilon(0.1));
  view.capacity = 0.5e6;
  view.run(5);
  const Summary narrow = watch(view, 5);
  CHECK(narrow.smallest < 0.6);
  CHECK(narrow.fps > 28);
  CHECK(narrow.delay < 0.15);
  view.capacity = 10e6;
  view.run(5);
  CHECK(watch(view, 5).smallest == 1);
}

TEST_CASE("a longer route is not taken for a narrower one") {
  SimulatedView view;
  view.run(5);
  view.round_trip = 0.2;
  view.run(12);
  CHECK(view.estimate.round_trip() == Approx(0.2).epsilon(0.02));
  const Summary steady = watch(view, 5);
  CHECK(steady.smallest == 1);
  CHECK(steady.fps > 29.5);
}

TEST_CASE("jitter does not spoil a picture in which little moves") {
  SimulatedView view;
  view.detail = 0.002;
  view.jitter = 0.04;
  CHECK(watch(view, 30).smallest == 1);
  CHECK(view.adaptation.quantizer() < 28);
}

TEST_CASE("a CPU draws as many pixels as keep it above 20 frames a second") {
  for (const double pixels : {1280.0 * 720, 2560.0 * 1440}) {
    for (const double pixel_seconds : {1e-8, 3e-8, 5e-8, 1.2e-7, 3e-7}) {
      INFO(pixels, " pixels of ", pixel_seconds, " s");
      SimulatedView view;
      view.capacity = 1e9;
      view.conditions = {.pixels = pixels, .cpu = true};
      view.fixed_seconds = 0.012;
      view.pixel_seconds = pixel_seconds;
      view.run(8);
      const Summary steady = watch(view, 60);
      CHECK(steady.fps > (pixel_seconds < 1e-7 ? 24 : 20));
      CHECK(steady.keys <= 4);
      // What would fit in a 26th of a second, less the two steps that hysteresis may cost.
      const double fitting = std::min((1 / 26.0 - 0.012) / pixel_seconds, pixels);
      CHECK(pixels * steady.smallest * steady.smallest > 0.39 * fitting);
    }
  }
}

TEST_CASE("a scene that is slow at any size keeps a usable one") {
  SimulatedView view;
  view.conditions.cpu = true;
  view.fixed_seconds = 0.2;
  CHECK(watch(view, 20).smallest > 0.3);
}

TEST_CASE("a refinement has as many samples as do not keep the next input waiting") {
  const auto steps = [](bool cpu, double pixel_seconds) {
    SimulatedView view;
    view.conditions.cpu = cpu;
    view.pixel_seconds = pixel_seconds;
    view.run(5);
    std::vector<server::Refinement> all{plan_refinement(view.adaptation, std::nullopt, 0.02)};
    if (!all.back().last) all.push_back(plan_refinement(view.adaptation, all.back(), 0.02));
    CHECK(all.back().last);
    CHECK(all.front().delay < 0.2);
    for (const server::Refinement& step : all) CHECK(step.effort.scale == 1);
    // Five steps a second are not refined in between.
    CHECK(plan_refinement(view.adaptation, std::nullopt, 0.2).delay > 0.3);
    return all;
  };
  CHECK(steps(false, 1e-9).at(0).effort.samples == 8);
  const auto slow = steps(true, 8e-8);
  CHECK(slow.at(0).effort.samples == 1);
  CHECK(slow.at(1).effort.samples == 4);
  CHECK(slow.at(1).delay > 0.6);
  CHECK(steps(true, 1e-6).back().effort.samples == 1);
}

TEST_CASE("a scaled camera sees the same rays at its corners") {
  const Camera full = Camera::from_intrinsics({500, 3, 300, 0, 450, 200, 0, 0, 1}, {641, 479},
                                              Camera().world_from_camera);
  const Camera small = server::scaled(full, 0.4);
  CHECK(small.width == 256);
  CHECK(small.height == 192);
  const auto ray = [](const Camera& camera, double corner) {
    const double y = (corner * camera.height - 0.5 - camera.K[5]) / camera.K[4];
    return std::array{(corner * camera.width - 0.5 - camera.K[2] - camera.K[1] * y) / camera.K[0],
                      y};
  };
  for (const double corner : {0.0, 1.0}) {
    for (const int axis : {0, 1})
      CHECK(ray(small, corner)[axis] == Approx(ray(full, corner)[axis]));
  }
}

}  // namespace oriel::test
