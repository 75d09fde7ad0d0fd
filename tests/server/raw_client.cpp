#include "tests/server/raw_client.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <cerrno>

#include "protocol/handshake.hpp"

namespace oriel::test {

RawClient::RawClient(Address address)
    : address_(std::move(address)), socket_(::socket(AF_INET, SOCK_STREAM, 0)) {
  const sockaddr_in peer{.sin_family = AF_INET,
                         .sin_port = htons(address_.port),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
  REQUIRE(::connect(socket(), reinterpret_cast<const sockaddr*>(&peer), sizeof peer) == 0);
  const timeval patience{.tv_sec = 120};
  ::setsockopt(socket(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  const int on = 1;
  ::setsockopt(socket(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

RawClient::RawClient(Address address, Login login) : RawClient(std::move(address)) {
  welcome_ = std::get<Welcome>(log_in(std::move(login)));
}

Body RawClient::log_in(Login login) {
  const Hello hello = make_hello();
  login.proof = answer_challenge(hello, ask<Challenge>(hello), address_.token);
  login.scene = address_.scene;
  send(std::move(login));
  return receive().value().body;
}

bool RawClient::send_bytes(std::span<const std::byte> bytes) {
  return ::send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

std::uint64_t RawClient::send(Body body) {
  REQUIRE(send_bytes(encode({++last_request_, std::move(body)}).joined().span()));
  return last_request_;
}

void RawClient::end_sending() { ::shutdown(socket(), SHUT_WR); }

void RawClient::reset() {
  const linger at_once{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(socket(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  socket_ = FileDescriptor();
}

std::optional<Message> RawClient::receive() {
  while (true) {
    if (const std::optional<Bytes> packet = reader_.next()) return decode(*packet);
    const std::span<std::byte> space = reader_.space();
    const ssize_t bytes = ::recv(socket(), space.data(), space.size(), 0);
    if (bytes < 0 && errno == EAGAIN) FAIL("the daemon does not answer");
    if (bytes <= 0) return std::nullopt;
    reader_.advance(bytes);
  }
}

Step add_box(float height) {
  AddNode box{.name = "box", .geometry = {.kind = ShapeKind::box, .half_extents = {50, 50, 0.5F}}};
  box.instances.xyz = Array<float>({0, 0, height});
  return {.edits = {std::move(box)}};
}

Step move_box(float height) {
  UpdateNode box{.name = "box"};
  box.instances.xyz = Array<float>({0, 0, height});
  return {.edits = {std::move(box)}};
}

Picture depth_from_above(ImageSize size) {
  return {.cameras = {Camera::look_at({0, 0, 10}, {0, 0, 0}, 45, size)},
          .channels = {Channel::depth}};
}

float expected_depth(float height) { return 10 - (0.5F + height); }

float first_depth(const Frames& frames, std::size_t camera) {
  const Bytes& bytes = frames.frames.at(camera).images.at(0).bytes;
  REQUIRE(!bytes.empty());
  return bytes.as<float>()[0];
}

void check_box_at(RawClient& client, float height) {
  const auto frames = client.ask<Frames>(Capture{depth_from_above()});
  CHECK(first_depth(frames) == doctest::Approx(expected_depth(height)).epsilon(1e-4));
}

}  // namespace oriel::test
