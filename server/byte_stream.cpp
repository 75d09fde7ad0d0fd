#include "server/byte_stream.hpp"

#include <poll.h>

#include <boost/asio/post.hpp>

namespace oriel::server {

TlsChannel::Progress ByteStream::attempt(const Operation& operation) {
  if (operation.kind == Operation::handshake) return tls_->shake_hands();
  if (operation.parts.empty()) return {};
  if (operation.kind == Operation::write) return tls_->write(operation.parts);
  const iovec& first = operation.parts.front();
  const std::span space(static_cast<std::byte*>(first.iov_base), first.iov_len);
  return operation.kind == Operation::peek ? tls_->peek(space) : tls_->read(space);
}

void ByteStream::advance(Operation operation) {
  namespace errors = boost::asio::error;
  boost::system::error_code error;
  TlsChannel::Progress progress;
  try {
    // The descriptor of a closed socket may be another connection's by now.
    if (socket_.is_open()) {
      progress = attempt(operation);
    } else {
      error = errors::bad_descriptor;
    }
  } catch (const Error& failure) {
    tls_failure_ = failure;
    error = errors::connection_aborted;
  }

  if (progress.waits_for == 0) {
    if (!error && progress.bytes == 0 && !operation.parts.empty()) error = errors::eof;
    boost::asio::post(get_executor(), [done = std::move(operation.done), error,
                                       bytes = progress.bytes] { done(error, bytes); });
    return;
  }
  socket_.async_wait(progress.waits_for == POLLIN ? Socket::wait_read : Socket::wait_write,
                     [this, alive = std::weak_ptr(tls_),
                      operation = std::move(operation)](boost::system::error_code ended) mutable {
                       // Beast's pings do not keep their stream alive.
                       if (alive.expired()) ended = errors::operation_aborted;
                       ended ? operation.done(ended, 0) : advance(std::move(operation));
                     });
}

}  // namespace oriel::server
