#pragma once

#include <doctest/doctest.h>

#include <optional>
#include <span>
#include <string>
#include <utility>

#include "protocol/address.hpp"
#include "protocol/codec.hpp"
#include "protocol/file_descriptor.hpp"
#include "protocol/limits.hpp"

namespace oriel::test {

/// A blocking socket that sends exactly what it is told, right or wrong.
class RawClient {
 public:
  /// Only connects.
  explicit RawClient(Address address);
  /// Also logs in, to the address's scene.
  RawClient(Address address, Login login);

  /// The daemon's answer to the login.
  Body log_in(Login login);
  const Welcome& welcome() const { return welcome_; }

  /// False if the connection has ended.
  bool send_bytes(std::span<const std::byte> bytes);
  /// Gives the request's number.
  std::uint64_t send(Body body);
  void end_sending();
  /// Ends the connection as the death of a process with unread input does.
  void reset();

  /// None once the daemon has closed the connection.
  std::optional<Message> receive();

  /// The next message, which must be of this type.
  template <class T>
  T expect() {
    std::optional<Message> message = receive();
    REQUIRE(message.has_value());
    const auto* failure = std::get_if<Failure>(&message->body);
    INFO((failure != nullptr ? failure->path + ": " + failure->reason : std::string()));
    REQUIRE(std::holds_alternative<T>(message->body));
    last_answered_ = message->request;
    return std::get<T>(std::move(message->body));
  }

  template <class T>
  T ask(Body body) {
    const std::uint64_t request = send(std::move(body));
    T answer = expect<T>();
    CHECK(last_answered_ == request);
    return answer;
  }

  std::uint64_t last_answered() const { return last_answered_; }
  int socket() const { return socket_.get(); }

 private:
  Address address_;
  FileDescriptor socket_;
  PacketReader reader_{kMaxReplyBytes};
  Welcome welcome_;
  std::uint64_t last_request_ = 0;
  std::uint64_t last_answered_ = 0;
};

// A scene whose depth is known without rendering: a wide box, whose top is at z = 0.5 + height,
// seen straight down from z = 10.

Step add_box(float height = 0);
Step move_box(float height);
Picture depth_from_above(ImageSize size = {16, 16});
float expected_depth(float height);
/// Of the first image, which is raw depth that came through the socket.
float first_depth(const Frames& frames, std::size_t camera = 0);
/// A capture shows the box at that height.
void check_box_at(RawClient& client, float height);

}  // namespace oriel::test
