#pragma once

#include <boost/asio/async_result.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "protocol/error.hpp"
#include "protocol/tls.hpp"

namespace oriel::server {

/// An Asio stream over TCP, with or without TLS. It is one type because Beast takes a minute to
/// compile for each. Without TLS, each call is the socket's own. For the network thread only.
class ByteStream {
  using Socket = boost::asio::ip::tcp::socket;
  using Signature = void(boost::system::error_code, std::size_t);
  template <class Token>
  using Result = typename boost::asio::async_result<std::decay_t<Token>, Signature>::return_type;

 public:
  using executor_type = Socket::executor_type;

  explicit ByteStream(Socket socket) : socket_(std::move(socket)) {}

  executor_type get_executor() noexcept { return socket_.get_executor(); }
  Socket& next_layer() { return socket_; }
  const Socket& next_layer() const { return socket_; }

  bool is_encrypted() const { return tls_ != nullptr; }
  /// The cause, after an operation has failed with `connection_aborted`.
  const std::optional<Error>& tls_failure() const { return tls_failure_; }

  /// Shakes hands as a daemon with that `TlsIdentity`, or as a client of that `Address`.
  template <class Side, class Token>
  Result<Token> async_start_tls(const Side& side, Token&& token) {
    socket_.non_blocking(true);
    tls_ = std::make_shared<TlsChannel>(socket_.native_handle(), side);
    return start({.kind = Operation::handshake}, std::forward<Token>(token));
  }

  /// Leaves the bytes to be read.
  template <class Token>
  Result<Token> async_peek(boost::asio::mutable_buffer buffer, Token&& token) {
    if (tls_) return start({Operation::peek, parts_of(buffer)}, std::forward<Token>(token));
    return socket_.async_receive(buffer, Socket::message_peek, std::forward<Token>(token));
  }

  template <class Buffers, class Token>
  Result<Token> async_read_some(const Buffers& buffers, Token&& token) {
    if (tls_) return start({Operation::read, parts_of(buffers)}, std::forward<Token>(token));
    return socket_.async_read_some(buffers, std::forward<Token>(token));
  }

  template <class Buffers, class Token>
  Result<Token> async_write_some(const Buffers& buffers, Token&& token) {
    if (tls_) return start({Operation::write, parts_of(buffers)}, std::forward<Token>(token));
    return socket_.async_write_some(buffers, std::forward<Token>(token));
  }

 private:
  struct Operation {
    enum Kind : std::uint8_t { handshake, peek, read, write } kind;
    /// None is empty.
    std::vector<iovec> parts;
    std::function<Signature> done;
  };

  template <class Buffers>
  static std::vector<iovec> parts_of(const Buffers& buffers) {
    constexpr std::size_t kMostParts = 256;
    std::vector<iovec> parts;
    const auto end = boost::asio::buffer_sequence_end(buffers);
    for (auto at = boost::asio::buffer_sequence_begin(buffers);
         at != end && parts.size() < kMostParts; ++at) {
      const boost::asio::const_buffer part(*at);
      if (part.size() != 0) parts.push_back({const_cast<void*>(part.data()), part.size()});
    }
    return parts;
  }

  template <class Token>
  Result<Token> start(Operation operation, Token&& token) {
    return boost::asio::async_initiate<Token, Signature>(
        [this](auto handler, Operation started) {
          // A handler may be one that cannot be copied.
          started.done = [held = std::make_shared<decltype(handler)>(std::move(handler))](
                             boost::system::error_code error, std::size_t bytes) {
            std::move (*held)(error, bytes);
          };
          advance(std::move(started));
        },
        token, std::move(operation));
  }

  void advance(Operation operation);
  TlsChannel::Progress attempt(const Operation& operation);

  Socket socket_;
  std::shared_ptr<TlsChannel> tls_;
  std::optional<Error> tls_failure_;
};

}  // namespace oriel::server
