#include <fcntl.h>

#include <algorithm>
#include <map>
#include <random>

#include "server/limits.hpp"
#include "server/parallel_copy.hpp"
#include "tests/server/running_scene.hpp"

namespace oriel::test {
namespace {

struct SharingClient {
  explicit SharingClient(const Address& address) : client(address, {.shared_memory = true}) {
    const std::string offer = read_file(client.welcome().shared_memory.value().path);
    AcceptSharedMemory accept;
    std::copy_n(offer.begin(), accept.nonce.size(), accept.nonce.begin());
    client.ask<Done>(accept);
  }

  Frames capture(const Picture& picture = depth_from_above()) {
    client.send(Capture{picture});
    while (true) {
      Body body = client.receive().value().body;
      const auto* segment = std::get_if<Segment>(&body);
      if (segment == nullptr) return std::get<Frames>(std::move(body));
      segments.erase(segment->segment);
      if (segment->size == 0) continue;
      segments[segment->segment] = FileDescriptor(::open(segment->path.c_str(), O_RDWR));
    }
  }

  void release(const Frames& frames) {
    client.send_bytes(encode({0, Release{frames.lease}}).joined().span());
  }

  float last_depth(const Frames& frames) const {
    const Image& image = frames.frames.back().images.at(0);
    float depth = 0;
    const auto offset = static_cast<off_t>(image.offset + image.size - sizeof depth);
    REQUIRE(::pread(segments.at(image.segment).get(), &depth, sizeof depth, offset) ==
            sizeof depth);
    return depth;
  }

  RawClient client;
  std::map<std::uint32_t, FileDescriptor> segments;
};

}  // namespace

TEST_CASE_FIXTURE(RunningScene, "a held frame stays as it is, and a released segment is reused") {
  SharingClient local(daemon.view_address());
  const Frames held = local.capture();
  for (int step = 1; step <= 5; ++step) {
    producer.ask<StepAck>(move_box(static_cast<float>(step)));
    const Frames frames = local.capture();
    CHECK(local.last_depth(frames) ==
          doctest::Approx(expected_depth(static_cast<float>(step))).epsilon(1e-4));
    local.release(frames);
  }
  CHECK(local.last_depth(held) == doctest::Approx(expected_depth(0)).epsilon(1e-4));
  CHECK(local.segments.size() == 2);
  CHECK(status().bytes_shared == 6 * 16 * 16 * sizeof(float));
}

TEST_CASE_FIXTURE(RunningScene, "a capture of several slices lies in one segment") {
  SharingClient local(daemon.view_address());
  Picture many = depth_from_above({5, 3});
  many.cameras.resize(300, many.cameras[0]);
  many.cameras.back() = Camera::look_at({0, 0, 3}, {0, 0, 0}, 45, {7, 7});
  CHECK(local.last_depth(local.capture(many)) == doctest::Approx(2.5).epsilon(1e-4));
}

TEST_CASE_FIXTURE(RunningScene, "a client that keeps its frames gets the rest through the socket") {
  SharingClient hoarder(daemon.view_address());
  std::vector<Frames> held;
  while (held.size() < server::kMaxSegments) held.push_back(hoarder.capture());
  CHECK(held.back().lease != 0);
  const Frames next = hoarder.capture();
  CHECK(next.lease == 0);
  CHECK(first_depth(next) == doctest::Approx(expected_depth(0)).epsilon(1e-4));

  for (const Frames& frames : held) hoarder.release(frames);
  CHECK(hoarder.capture().lease != 0);
  CHECK(hoarder.segments.size() == server::kMaxFreeSegments);
}

TEST_CASE_FIXTURE(RunningScene, "a segment cannot be truncated, and ends with its client") {
  const auto mapped = [&] {
    return read_file("/proc/" + std::to_string(daemon.pid()) + "/maps").find("oriel-frames") !=
           std::string::npos;
  };
  SharingClient local(daemon.view_address());
  local.release(local.capture());
  CHECK(::ftruncate(local.segments.begin()->second.get(), 0) != 0);
  CHECK(local.last_depth(local.capture()) == doctest::Approx(expected_depth(0)).epsilon(1e-4));
  CHECK(mapped());
  local.client.reset();
  wait_for([&](const Status&) { return !mapped(); });
  check_untouched();
}

TEST_CASE_FIXTURE(RunningScene, "a client that cannot read the offer keeps to the socket") {
  RawClient tunnelled(daemon.view_address(), {.shared_memory = true});
  check_box_at(tunnelled, 0);
  CHECK(tunnelled.ask<Failure>(AcceptSharedMemory{}).code == ErrorCode::invalid_argument);
  check_box_at(tunnelled, 0);
  CHECK(status().bytes_shared == 0);
}

TEST_CASE("a parallel copy moves every byte, and no other") {
  std::mt19937 random(3);
  std::vector<std::byte> from(std::size_t{2} << 20);
  std::generate(from.begin(), from.end(), [&] { return std::byte(random() | 1U); });
  server::ParallelCopier copier(3, std::chrono::microseconds(50));
  for (int round = 0; round < 40; ++round) {
    const auto size = static_cast<std::ptrdiff_t>(random() % from.size());
    const std::size_t cut = random() % (size + 1);
    std::vector<std::byte> to(from.size());
    const std::span<const std::byte> all = std::span(from).first(size);
    const std::array<server::Copy, 2> copies{
        {{all.first(cut), to.data()}, {all.subspan(cut), to.data() + cut}}};
    if (round % 2 == 0) copier.wake();
    copier.run(copies);
    CHECK(std::equal(all.begin(), all.end(), to.begin()));
    CHECK(std::count(to.begin() + size, to.end(), std::byte{0}) == std::ssize(to) - size);
  }
}

}  // namespace oriel::test
