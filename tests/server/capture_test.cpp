#include <turbojpeg.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>

#include "tests/server/running_scene.hpp"

namespace oriel::test {

TEST_CASE_FIXTURE(RunningScene, "each queued capture shows the step that it followed") {
  constexpr int kSteps = 40;
  for (int step = 2; step <= kSteps; ++step) {
    producer.send_bytes(encode({0, move_box(0.1F * static_cast<float>(step))}).joined().span());
    producer.send(Capture{depth_from_above()});
  }
  for (int step = 2; step <= kSteps; ++step) {
    const auto frames = producer.expect<Frames>();
    CHECK(frames.step == step);
    CHECK(first_depth(frames) ==
          doctest::Approx(expected_depth(0.1F * static_cast<float>(step))).epsilon(1e-4));
  }
  const Status now = status();
  CHECK(now.captures == kSteps - 1);
  CHECK(now.device_memory_bytes > 0);
  CHECK(now.scenes.at(0).producers.at(0).connected);
}

TEST_CASE_FIXTURE(RunningScene, "a long camera list comes back in order, and lets others pass") {
  Picture many = depth_from_above();
  many.cameras.clear();
  for (int camera = 0; camera < 600; ++camera) {
    const ImageSize size{8U + camera % 3, 8};
    many.cameras.push_back(Camera::look_at({0, 0, 2 + 0.01 * camera}, {0, 0, 0}, 45, size));
  }
  // In one write, so that the view is waiting when the capture's first slice has been drawn.
  Packet both = encode({1, Capture{many}});
  for (const Bytes& part : encode({0, SetView{1, depth_from_above()}}).parts)
    both.parts.push_back(part);
  producer.send_bytes(both.joined().span());

  CHECK(producer.expect<Frames>().view == 1);
  const auto frames = producer.expect<Frames>();
  REQUIRE(frames.frames.size() == many.cameras.size());
  for (std::size_t camera = 0; camera < many.cameras.size(); ++camera) {
    CHECK(first_depth(frames, camera) ==
          doctest::Approx(1.5 + 0.01 * static_cast<double>(camera)).epsilon(1e-4));
  }
}

TEST_CASE_FIXTURE(RunningScene, "a full queue answers busy, and a client that leaves frees it") {
  RawClient greedy(daemon.view_address(), {});
  Picture large = depth_from_above({512, 512});
  large.cameras.resize(400, large.cameras[0]);  // 400 MiB: two fit in a connection's 1 GiB
  greedy.send(Capture{large});
  greedy.send(Capture{large});
  CHECK(greedy.ask<Failure>(Capture{large}).code == ErrorCode::busy);
  check_untouched();
  greedy.reset();
  wait_for([](const Status& now) { return now.connections == 1; });
  check_untouched();
}

TEST_CASE_FIXTURE(RunningScene, "a diverged body fails the captures of its world only") {
  AddNode arms{
      .name = "arms", .geometry = {.kind = ShapeKind::box, .half_extents = {1, 1, 1}}, .count = 2};
  arms.instances.xyz = Array<float>({0, 0, -5});
  arms.instances.worlds = Array<std::int32_t>(std::vector<std::int32_t>{0, 1});
  arms.diverged = Array<std::uint8_t>(std::vector<std::uint8_t>{0, 1});
  producer.ask<StepAck>(Step{.edits = {arms}});

  Picture of_world_1 = depth_from_above();
  of_world_1.cameras[0].world = 1;
  const auto failure = producer.ask<Failure>(Capture{of_world_1});
  CHECK(failure.code == ErrorCode::diverged);
  CHECK(std::string(failure.error().what()).find("arms") != std::string::npos);
  check_box_at(producer, 0);

  producer.ask<Done>(SetView{1, of_world_1});
  CHECK(producer.expect<Frames>().diverged == std::vector<std::string>{"arms[1]"});
}

TEST_CASE_FIXTURE(RunningScene, "zstd gives the raw bytes, and JPEG nearly") {
  constexpr int kWidth = 101;
  constexpr int kHeight = 67;
  Picture picture{.cameras = {Camera::look_at({90, 0, 20}, {0, 0, 0}, 60, {kWidth, kHeight})},
                  .channels = {Channel::color, Channel::depth}};
  const auto images = [&](Encoding encoding) {
    picture.encoding = encoding;
    return producer.ask<Frames>(Capture{picture}).frames.at(0).images;
  };
  const auto check_zstd = [](const Image& packed, const Image& raw) {
    REQUIRE(packed.encoding == Encoding::zstd);
    std::vector<std::byte> bytes(raw.bytes.size());
    CHECK(ZSTD_decompress(bytes.data(), bytes.size(), packed.bytes.data(), packed.bytes.size()) ==
          bytes.size());
    CHECK(std::equal(bytes.begin(), bytes.end(), raw.bytes.begin()));
  };
  const auto raw = images(Encoding::raw);
  const auto zstd = images(Encoding::zstd);
  check_zstd(zstd.at(0), raw.at(0));
  check_zstd(zstd.at(1), raw.at(1));

  const auto jpeg = images(Encoding::jpeg);
  check_zstd(jpeg.at(1), raw.at(1));
  REQUIRE(jpeg.at(0).encoding == Encoding::jpeg);
  std::vector<unsigned char> rgb(raw[0].bytes.size());
  tjhandle decoder = tjInitDecompress();
  CHECK(tjDecompress2(decoder, jpeg[0].bytes.as<unsigned char>().data(), jpeg[0].bytes.size(),
                      rgb.data(), kWidth, 0, kHeight, TJPF_RGB, 0) == 0);
  tjDestroy(decoder);
  double error = 0;
  for (std::size_t at = 0; at < rgb.size(); ++at)
    error += std::abs(rgb[at] - std::to_integer<int>(raw[0].bytes[at]));
  CHECK(error / static_cast<double>(rgb.size()) < 4);

  picture.settings = {{"background.mode", "transparent"}};
  check_zstd(images(Encoding::jpeg).at(0), images(Encoding::raw).at(0));
}

TEST_CASE_FIXTURE(RunningScene, "a large upload stays in order with the step that names it") {
  std::vector<float> vertices{-50, -50, 4, 50, -50, 4, 0, 90, 4};
  vertices.resize(std::size_t{3} << 19);  // 6 MiB, which a worker decodes
  const MeshPtr mesh =
      make_mesh({.vertices = Array<float>(std::move(vertices)),
                 .faces = Array<std::uint32_t>(std::vector<std::uint32_t>{0, 1, 2})});
  CHECK(producer.ask<MissingResources>(QueryResources{{mesh->hash}}).hashes.size() == 1);
  producer.send(Upload{mesh});
  producer.send(Step{
      .edits = {AddNode{.name = "roof", .geometry = {.kind = ShapeKind::mesh, .mesh = mesh}}}});
  producer.send(Capture{depth_from_above()});
  producer.expect<Done>();
  producer.expect<StepAck>();
  CHECK(first_depth(producer.expect<Frames>()) == doctest::Approx(6).epsilon(1e-4));
  CHECK(producer.ask<MissingResources>(QueryResources{{mesh->hash}}).hashes.empty());
}

TEST_CASE_FIXTURE(RunningScene, "scenes are apart, and a producer's name is freed when it leaves") {
  Address other = daemon.address();
  other.scene = "other";
  RawClient first(other, {.producer = "main", .process = 2});
  first.ask<StepAck>(add_box(2));
  RawClient second(other, {.producer = "main", .process = 3});
  CHECK(second.ask<Failure>(add_box(3)).code == ErrorCode::name_in_use);
  check_box_at(second, 2);
  first.reset();
  wait_for([](const Status& now) { return now.connections == 2; });
  second.ask<StepAck>(add_box(3));
  check_box_at(second, 3);
  check_box_at(producer, 0);
}

}  // namespace oriel::test
