// The publisher against a scripted daemon, with no socket: any order of events can be tried.

#include "client_cpp/link/publisher.hpp"

#include <doctest/doctest.h>

#include <functional>
#include <random>
#include <set>

#include "protocol/scene.hpp"

namespace oriel::test {
namespace {

// Applies steps at once and answers captures late, with the position of the node "body" as the
// time.
struct ScriptedDaemon {
  Scene scene;
  Writer writer = scene.join("main", 1);
  std::deque<Message> inbox;
  std::deque<Message> outbox;
  std::deque<Message> rendering;

  double position() const { return scene.find_node("body")->instances.xyz64[0]; }

  void handle_one(std::set<std::uint64_t>& applied) {
    const Message message = std::move(inbox.front());
    inbox.pop_front();
    if (const auto* step = std::get_if<Step>(&message.body)) {
      scene.apply(writer, *step);
      applied.insert(step->number);
      if (message.request != 0) outbox.push_back({message.request, StepAck{step->number}});
    } else {
      rendering.push_back({message.request, Frames{.time = position()}});
    }
  }
};

// At step n, the body is at x = n.
struct Producer {
  SendQueue queue;
  Mirror mirror;
  Checkpoint committed;
  std::vector<std::pair<std::uint64_t, std::shared_ptr<Reply>>> captures;

  void commit() {
    if (committed.step == 0) mirror.edit(AddNode{.name = "body"});
    const std::vector<double> xyz{static_cast<double>(committed.step + 1), 0, 0};
    mirror.edit(UpdateNode{.name = "body", .instances = {.xyz64 = Array(xyz)}});
    Delta delta = mirror.commit();
    const Checkpoint after{delta.number(), delta.after()};
    queue.push({.needs = std::exchange(committed, after), .leaves = after, .delta = delta});
  }

  void capture() {
    captures.emplace_back(committed.step, std::make_shared<Reply>());
    queue.push({.needs = committed,
                .leaves = committed,
                .request = std::make_shared<const Body>(Capture{}),
                .reply = captures.back().second,
                .pixel_bytes = 1});
  }
};

void move_one(std::deque<Message>& from, const std::function<void(Message)>& to) {
  if (from.empty()) return;
  to(std::move(from.front()));
  from.pop_front();
}

TEST_CASE("whenever the daemon restarts, each capture shows its step and the scene ends right") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const bool lossless = seed % 2 == 0;
    Producer producer{SendQueue(lossless)};
    Faults faults;
    Publisher publisher(producer.queue, faults);
    auto daemon = std::make_unique<ScriptedDaemon>();
    std::set<std::uint64_t> applied;

    const auto progress = [&](unsigned kind) {
      if (kind == 0) {
        if (auto message = publisher.next()) daemon->inbox.push_back(std::move(*message));
      } else if (kind == 1) {
        if (!daemon->inbox.empty()) daemon->handle_one(applied);
      } else if (kind == 2) {
        move_one(daemon->outbox, [&](Message message) { publisher.receive(std::move(message)); });
      } else {
        move_one(daemon->rendering, [&](const Message& done) { daemon->outbox.push_back(done); });
      }
    };
    producer.commit();
    for (int event = 0; event < 300; ++event) {
      const auto roll = random() % 100;
      if (roll < 15) {
        producer.commit();
      } else if (roll < 21) {
        producer.capture();
      } else if (roll < 23 && !producer.captures.empty()) {
        producer.captures.pop_back();
      } else if (roll < 25) {
        publisher.restart();
        daemon = std::make_unique<ScriptedDaemon>();
      } else {
        progress(random() % 4);
      }
    }
    for (unsigned event = 0; event < 1000; ++event) progress(event % 4);

    CHECK(daemon->position() == producer.committed.step);
    CHECK(producer.queue.pending_steps() == 0);
    if (lossless) CHECK(applied.size() == producer.committed.step);
    for (const auto& [step, reply] : producer.captures) {
      REQUIRE(reply->settled);
      CHECK(reply->get<Frames>().time == step);
    }
  }
}

TEST_CASE("with no daemon, captures that were given up do not stop steps from merging") {
  Producer producer{SendQueue(false)};
  for (int step = 0; step < 100; ++step) {
    producer.commit();
    producer.capture();
    producer.captures.clear();
  }
  CHECK(producer.queue.merged_steps() == 99);
}

}  // namespace
}  // namespace oriel::test
