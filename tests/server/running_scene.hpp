#pragma once

#include <chrono>
#include <thread>

#include "tests/server/daemon_process.hpp"
#include "tests/server/raw_client.hpp"

namespace oriel::test {

/// A fixture: a daemon whose producer has added the box at height 0, as step 1.
struct RunningScene {
  RunningScene() { producer.ask<StepAck>(add_box()); }

  Status status() { return producer.ask<Status>(QueryStatus{}); }

  /// Returns once the daemon has noticed what the test did on another connection.
  template <class Condition>
  void wait_for(Condition met) {
    for (int tries = 0; !met(status()); ++tries) {
      REQUIRE(tries < 20'000);
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
  }

  /// The scene took no other step, and its producer is still served.
  void check_untouched() {
    CHECK(status().steps_applied == 1);
    check_box_at(producer, 0);
  }

  TemporaryDirectory directory;
  DaemonProcess daemon{directory};
  RawClient producer{daemon.address(), {.producer = "main", .process = 1}};
};

}  // namespace oriel::test
