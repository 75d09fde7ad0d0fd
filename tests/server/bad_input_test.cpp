#include <sys/socket.h>

#include <cmath>
#include <random>
#include <string_view>

#include "protocol/handshake.hpp"
#include "tests/server/running_scene.hpp"

namespace oriel::test {
namespace {

void check_refused_and_closed(RawClient& client, ErrorCode code) {
  CHECK(client.expect<Failure>().code == code);
  CHECK_FALSE(client.receive().has_value());
}

Bytes bytes_of(Body body) { return encode({1, std::move(body)}).joined(); }

}  // namespace

TEST_CASE_FIXTURE(RunningScene, "a failed handshake is answered and closed") {
  RawClient stray(daemon.address());
  stray.send_bytes(
      std::as_bytes(std::span(std::string_view("{\"neither\": \"packet nor HTTP\"}"))));
  check_refused_and_closed(stray, ErrorCode::malformed);

  RawClient newer(daemon.address());
  newer.send(Hello{.version = kProtocolVersion + 1});
  check_refused_and_closed(newer, ErrorCode::unsupported_version);

  RawClient wrong_token(daemon.address());
  const auto challenge = wrong_token.ask<Challenge>(make_hello());
  wrong_token.send(Login{.proof = challenge.edit_proof});
  check_refused_and_closed(wrong_token, ErrorCode::unauthorized);

  RawClient hasty(daemon.address());
  hasty.send(add_box());
  check_refused_and_closed(hasty, ErrorCode::unauthorized);

  Address bad_scene = daemon.address();
  bad_scene.scene = "two\nlines";
  CHECK(std::get<Failure>(RawClient(bad_scene).log_in({})).path.ends_with("scene"));

  CHECK(status().scenes.size() == 1);
  check_untouched();
}

TEST_CASE_FIXTURE(RunningScene, "an oversized message is refused at its header") {
  RawClient stranger(daemon.address());
  const Bytes small = bytes_of(QueryNames{std::vector<std::uint32_t>(4096)});
  stranger.send_bytes(small.span().first(64));
  check_refused_and_closed(stranger, ErrorCode::limit_exceeded);

  RawClient viewer(daemon.view_address(), {});
  const Bytes large = bytes_of(QueryNames{std::vector<std::uint32_t>(17U << 20)});
  viewer.send_bytes(large.span().first(64));
  check_refused_and_closed(viewer, ErrorCode::limit_exceeded);
  check_untouched();
}

TEST_CASE_FIXTURE(RunningScene, "a message that is cut short anywhere changes nothing") {
  const Bytes step = bytes_of(Step{.edits = {AddNode{.name = "extra"}}});
  for (std::size_t size = 1; size < step.size(); size += 3) {
    CAPTURE(size);
    RawClient client(daemon.address(), {.producer = "other"});
    client.send_bytes(step.span().first(size));
    if (size % 2 == 0) {
      client.reset();
    } else {
      client.end_sending();
      check_refused_and_closed(client, ErrorCode::malformed);
    }
  }
  wait_for([](const Status& now) { return now.connections == 1; });
  check_untouched();
}

TEST_CASE_FIXTURE(RunningScene, "a client that stops in the middle of a message holds nobody up") {
  const Bytes step = bytes_of(Step{.edits = {AddNode{.name = "extra"}}});
  RawClient slow(daemon.address(), {.producer = "other"});
  slow.send_bytes(step.span().first(30));
  check_untouched();
  slow.send_bytes(step.span().subspan(30));
  CHECK(slow.expect<StepAck>().step == 1);
}

TEST_CASE_FIXTURE(RunningScene, "damaged steps reach no other scene, and are answered") {
  Address elsewhere = daemon.address();
  elsewhere.scene = "elsewhere";
  const Bytes step = bytes_of(add_box());
  std::mt19937 random(7);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    std::vector<std::byte> damaged(step.begin(), step.end());
    for (int hit = 0; hit < 3; ++hit) damaged[random() % damaged.size()] = std::byte(random());
    RawClient client(elsewhere, {.producer = "main", .process = 2});
    client.send_bytes(damaged);
    client.end_sending();
    while (const auto answer = client.receive()) {
      if (const auto* failure = std::get_if<Failure>(&answer->body)) {
        ++refused;
        CHECK_MESSAGE(failure->code != ErrorCode::internal, failure->reason);
      }
    }
  }
  CHECK(refused > 100);
  check_box_at(producer, 0);
}

TEST_CASE_FIXTURE(RunningScene, "a bad request gets an error, and the connection goes on") {
  Step half_good = move_box(3);
  half_good.number = 2;
  half_good.edits.emplace_back(RemoveNode{"missing"});
  const auto failure = producer.ask<Failure>(half_good);
  CHECK(failure.code == ErrorCode::unknown_name);
  CHECK(failure.step == 2);
  CHECK(producer.ask<Failure>(move_box(NAN)).path.starts_with("nodes[\"box\"]"));

  Picture no_near = depth_from_above();
  no_near.cameras[0].near = 0;
  CHECK(producer.ask<Failure>(Capture{no_near}).path.ends_with("near"));
  Picture no_parent = depth_from_above();
  no_parent.cameras[0].parent = "missing";
  CHECK(producer.ask<Failure>(Capture{no_parent}).code == ErrorCode::unknown_name);

  CHECK(producer.ask<Failure>(make_hello()).code == ErrorCode::malformed);
  CHECK(producer.ask<Failure>(Welcome{}).code == ErrorCode::malformed);
  CHECK(producer.ask<Failure>(CloseView{4}).code == ErrorCode::unknown_name);
  CHECK(producer.ask<Failure>(Release{4}).code == ErrorCode::unknown_name);
  CHECK(producer.ask<Failure>(SetView{1, depth_from_above(), -1}).path.ends_with("max_fps"));

  CHECK(status().steps_refused == 2);
  check_untouched();
}

TEST_CASE_FIXTURE(RunningScene, "the view token shows the scene but cannot edit it") {
  RawClient viewer(daemon.view_address(), {.producer = "main"});
  CHECK(viewer.welcome().role == Role::view);
  CHECK(viewer.ask<Failure>(move_box(1)).code == ErrorCode::forbidden);
  CHECK(viewer.ask<Failure>(QueryResources{}).code == ErrorCode::forbidden);
  const TexturePtr texture =
      make_texture({.width = 1, .height = 1, .rgba = Array<std::uint8_t>({1, 2, 3, 4})});
  CHECK(viewer.ask<Failure>(Upload{texture}).code == ErrorCode::forbidden);
  check_box_at(viewer, 0);
  check_untouched();
}

TEST_CASE_FIXTURE(RunningScene, "a client that reads no answers is no longer read from") {
  RawClient deaf(daemon.view_address(), {});
  const Bytes question = bytes_of(QueryNames{std::vector<std::uint32_t>(16384, 1)});
  const timeval patience{.tv_sec = 1};
  ::setsockopt(deaf.socket(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  int asked = 0;
  while (asked < 4000 && deaf.send_bytes(question.span())) ++asked;
  CHECK(asked < 4000);
  check_untouched();
  for (int answered = 0; answered < asked; ++answered) {
    REQUIRE(deaf.expect<Names>().nodes.back() == "box");
  }
}

}  // namespace oriel::test
