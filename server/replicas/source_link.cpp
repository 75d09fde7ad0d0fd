#include "server/replicas/source_link.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include "protocol/codec.hpp"
#include "protocol/handshake.hpp"
#include "protocol/limits.hpp"
#include "protocol/tcp.hpp"
#include "server/byte_stream.hpp"
#include "server/shot.hpp"

namespace oriel::server {

class SourceLink::Socket : public std::enable_shared_from_this<Socket> {
  using Tcp = boost::asio::ip::tcp;
  using Fault = boost::system::error_code;

 public:
  Socket(boost::asio::io_context& io, Address address, Login login, Clock::duration dead_peer_time,
         Events events)
      : resolver_(io),
        stream_(Tcp::socket(io)),
        address_(std::move(address)),
        login_(std::move(login)),
        dead_peer_time_(dead_peer_time),
        events_(std::move(events)) {}

  void open() {
    resolver_.async_resolve(
        address_.host, std::to_string(address_.port), Tcp::resolver::numeric_service,
        [self = shared_from_this()](Fault fault, const Tcp::resolver::results_type& found) {
          if (self->has_failed(fault)) return;
          boost::asio::async_connect(self->socket_, found, [self](Fault refused, const auto&) {
            if (!self->has_failed(refused)) self->secure();
          });
        });
  }

  void close() {
    closed_ = true;
    Fault ignored;
    socket_.close(ignored);
  }

  void send(const Message& message) {
    requests_.push(encode(message));
    write();
  }

  Clock::time_point last_heard = Clock::now();

 private:
  bool has_failed(Fault fault) {
    if (fault && stream_.tls_failure()) {
      lose(*stream_.tls_failure());
    } else if (fault) {
      lose({ErrorCode::disconnected, "",
            fault == boost::asio::error::eof ? "it closed the connection" : fault.message()});
    }
    return closed_;
  }

  void lose(const Error& error) {
    if (closed_) return;
    close();
    events_.on_lost(error);
  }

  void secure() {
    configure_tcp(socket_.native_handle(), dead_peer_time_);
    if (address_.fingerprint.empty()) return greet();
    stream_.async_start_tls(address_, [self = shared_from_this()](Fault fault, std::size_t) {
      if (!self->has_failed(fault)) self->greet();
    });
  }

  void greet() {
    handshake_.push(encode({.body = hello_}));
    write();
    read();
  }

  void read() {
    const std::span<std::byte> space = reader_.space();
    stream_.async_read_some(boost::asio::buffer(space.data(), space.size()),
                            [self = shared_from_this()](Fault fault, std::size_t bytes) {
                              if (!self->has_failed(fault)) self->on_read(bytes);
                            });
  }

  void on_read(std::size_t bytes) {
    last_heard = Clock::now();
    reader_.advance(bytes);
    try {
      for (std::optional<Bytes> packet; !closed_ && (packet = reader_.next());) {
        receive(decode(*packet));
      }
    } catch (const std::exception&) {
      lose(current_error());
    }
    if (!closed_) read();
  }

  void receive(Message message) {
    if (welcomed_) return events_.on_message(std::move(message));
    if (const auto* failure = std::get_if<Failure>(&message.body)) throw failure->error();
    if (const auto* challenge = std::get_if<Challenge>(&message.body); challenge && !proven_) {
      login_.proof = answer_challenge(hello_, *challenge, address_.token);
      proven_ = true;
      reader_.set_limit(kMaxReplyBytes);
      handshake_.push(encode({.body = login_}));
      return write();
    }
    if (!proven_ || !std::holds_alternative<Welcome>(message.body)) {
      throw Error(ErrorCode::malformed, "", "it does not follow Oriel's handshake");
    }
    welcomed_ = true;
    events_.on_message(std::move(message));
    write();
  }

  void write() {
    Outbox& outbox = welcomed_ ? requests_ : handshake_;
    if (closed_ || !writing_.empty() || outbox.empty()) return;
    writing_ = outbox.take();
    std::vector<boost::asio::const_buffer> buffers;
    for (const Bytes& part : writing_) buffers.emplace_back(part.data(), part.size());
    boost::asio::async_write(stream_, buffers,
                             [self = shared_from_this()](Fault fault, std::size_t) {
                               self->writing_.clear();
                               if (!self->has_failed(fault)) self->write();
                             });
  }

  Tcp::resolver resolver_;
  ByteStream stream_;
  Tcp::socket& socket_ = stream_.next_layer();
  const Address address_;
  const Hello hello_ = make_hello();
  Login login_;
  const Clock::duration dead_peer_time_;
  const Events events_;
  bool proven_ = false;
  bool welcomed_ = false;
  bool closed_ = false;
  PacketReader reader_{kMaxHandshakeBytes};
  Outbox handshake_;
  Outbox requests_;
  std::vector<Bytes> writing_;
};

SourceLink::SourceLink(boost::asio::io_context& io, const Address& address, Login login,
                       Clock::duration dead_peer_time, Events events)
    : socket_(std::make_shared<Socket>(io, address, std::move(login), dead_peer_time,
                                       std::move(events))) {
  socket_->open();
}

SourceLink::~SourceLink() { socket_->close(); }

void SourceLink::send(const Message& message) { socket_->send(message); }

Clock::duration SourceLink::silence() const { return Clock::now() - socket_->last_heard; }

}  // namespace oriel::server
