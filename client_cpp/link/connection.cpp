#include "client_cpp/link/connection.hpp"

#include <linux/sockios.h>
#include <netdb.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "client_cpp/link/waiting.hpp"
#include "protocol/codec.hpp"
#include "protocol/handshake.hpp"
#include "protocol/limits.hpp"
#include "protocol/tcp.hpp"

namespace oriel::inline client {
namespace {

constexpr std::size_t kReadBytes = std::size_t{4} << 20;

Error lost(const std::string& reason) { return {ErrorCode::disconnected, "", reason}; }

std::unique_ptr<PrivateDescriptor> dial(const Address& address, double timeout,
                                        const WaitHook& hook) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  std::unique_ptr<addrinfo, void (*)(addrinfo*)> candidates(nullptr, freeaddrinfo);
  int status = 0;
  run_slice(hook, [&] {
    addrinfo* found = nullptr;
    status =
        getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found);
    candidates.reset(found);
  });
  if (status != 0) throw lost(gai_strerror(status));

  int error = 0;
  for (const addrinfo* at = candidates.get(); at != nullptr; at = at->ai_next) {
    const int descriptor = socket(at->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor < 0) {
      error = errno;
      continue;
    }
    auto opened = std::make_unique<PrivateDescriptor>(descriptor, "socket");
    error = ::connect(descriptor, at->ai_addr, at->ai_addrlen) == 0 ? 0 : errno;
    if (error == EINPROGRESS) {
      error = ETIMEDOUT;
      socklen_t size = sizeof error;
      if (wait_for_events(descriptor, POLLOUT, timeout, hook)) {
        getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &error, &size);
      }
    }
    if (error != 0) continue;
    // Longer than a call waits, so that a slow daemon is reported as silent, and not as gone.
    configure_tcp(descriptor, std::chrono::duration<double>(1.5 * timeout));
    return opened;
  }
  throw lost(system_message(error));
}

bool wants_shared_memory() {
  const char* setting = std::getenv("ORIEL_SHARED_MEMORY");
  return setting == nullptr || std::string_view(setting) != "0";
}

}  // namespace

void Connection::await(short events, double timeout, const WaitHook& hook) const {
  if (wait_for_events(descriptor(), events, timeout, hook)) return;
  throw Error(ErrorCode::timeout, "", "it does not answer");
}

std::size_t Connection::send_some(std::span<iovec> parts) {
  if (tls_) return tls_->write(parts).bytes;
  const msghdr header{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
  const ssize_t written = sendmsg(descriptor(), &header, MSG_NOSIGNAL);
  if (written < 0 && errno != EAGAIN) throw lost(system_message(errno));
  return written < 0 ? 0 : static_cast<std::size_t>(written);
}

std::size_t Connection::receive_some(std::span<std::byte> space) {
  if (tls_) {
    const TlsChannel::Progress progress = tls_->read(space);
    if (progress.bytes > 0 || progress.waits_for != 0) return progress.bytes;
  } else {
    const ssize_t count = recv(descriptor(), space.data(), space.size(), 0);
    if (count < 0 && errno != EAGAIN) throw lost(system_message(errno));
    if (count != 0) return count < 0 ? 0 : static_cast<std::size_t>(count);
  }
  throw lost("it closed the connection");
}

template <class Answer>
Answer Connection::exchange(Body body, double timeout, const WaitHook& hook) {
  send({.body = std::move(body)});
  while (!write()) await(POLLOUT, timeout, hook);
  std::optional<Message> message;
  while (!(message = next())) {
    await(POLLIN, timeout, hook);
    read();
  }
  if (const auto* failure = std::get_if<Failure>(&message->body)) throw failure->error();
  if (auto* answer = std::get_if<Answer>(&message->body)) return std::move(*answer);
  throw Error(ErrorCode::malformed, "", "it does not follow Oriel's handshake");
}

Connection::Connection(const Address& address, Login login, double timeout, const WaitHook& hook)
    : socket_(dial(address, timeout, hook)), reader_(kMaxHandshakeBytes) {
  if (!address.fingerprint.empty()) {
    tls_.emplace(descriptor(), address);
    while (const short events = tls_->shake_hands().waits_for) await(events, timeout, hook);
  }
  const Hello hello = make_hello(address.token);
  const auto challenge = exchange<Challenge>(hello, timeout, hook);
  login.proof = answer_challenge(hello, challenge, address.token);
  login.shared_memory = wants_shared_memory();
  reader_.set_limit(kMaxReplyBytes);
  welcome_ = exchange<Welcome>(std::move(login), timeout, hook);
  if (!welcome_.shared_memory) return;
  if (const auto nonce = read_offer(*welcome_.shared_memory)) {
    send({.body = AcceptSharedMemory{*nonce}});
  } else {
    welcome_.shared_memory.reset();  // so the welcome tells whether memory is shared
  }
}

void Connection::send(const Message& message) { outbox_.push(encode(message)); }

void Connection::send_urgent(Body body) { outbox_.push_urgent(encode({.body = std::move(body)})); }

void Connection::send_releases() {
  for (const std::uint64_t lease : shared_.take_released()) send_urgent(Release{lease});
}

bool Connection::write() {
  if (writing_.empty()) writing_ = outbox_.take();
  while (!writing_.empty()) {
    std::array<iovec, 256> parts;
    const std::size_t count = std::min(parts.size(), writing_.size());
    for (std::size_t i = 0; i < count; ++i) {
      parts[i] = {const_cast<std::byte*>(writing_[i].data()), writing_[i].size()};
    }
    std::size_t left = send_some({parts.data(), count});
    if (left == 0 && writing_.front().size() != 0) return false;
    bytes_sent_ += left;
    auto part = writing_.begin();
    for (; part != writing_.end() && part->size() <= left; ++part) left -= part->size();
    if (left > 0) *part = part->slice(left, part->size() - left);
    writing_.erase(writing_.begin(), part);
  }
  return true;
}

void Connection::read() {
  try {
    // No `poll` would tell of the rest of a TLS record.
    for (std::size_t total = 0;
         (total < kReadBytes || (tls_ && tls_->has_unread())) && !read_error_;) {
      const std::span<std::byte> space = reader_.space();
      const std::size_t bytes = receive_some(space);
      if (bytes == 0) return;
      total += bytes;
      bytes_received_ += bytes;
      reader_.advance(bytes);
      while (auto packet = reader_.next()) packets_.push_back(std::move(*packet));
      if (bytes < space.size()) return;
    }
  } catch (const Error& error) {
    read_error_ = error;
  }
}

std::optional<Message> Connection::next() {
  while (!packets_.empty()) {
    const Bytes packet = std::move(packets_.front());
    packets_.pop_front();
    Message message = decode(packet);
    if (const auto* segment = std::get_if<Segment>(&message.body)) {
      shared_.announce(*segment);
      continue;
    }
    if (auto* frames = std::get_if<Frames>(&message.body)) {
      try {
        shared_.resolve(*frames);
      } catch (const Error& error) {
        Failure failure = Failure::from(error);
        failure.view = frames->view;
        message.body = std::move(failure);
      }
    }
    return message;
  }
  if (read_error_) throw Error(*read_error_);
  return {};
}

void Connection::shut_down() const { shutdown(descriptor(), SHUT_RDWR); }

std::uint64_t Connection::progress() const {
  int unacknowledged = 0;
  ioctl(descriptor(), SIOCOUTQ, &unacknowledged);
  return bytes_received_ + bytes_sent_ - static_cast<std::uint64_t>(unacknowledged);
}

}  // namespace oriel::inline client
