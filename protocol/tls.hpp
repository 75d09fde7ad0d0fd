// TLS 1.3 over a socket that does not block, for daemons and clients alike.
#pragma once

#include <sys/uio.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "protocol/address.hpp"

struct ssl_ctx_st;
struct ssl_st;

namespace oriel {

/// A TLS connection's first byte.
inline constexpr char kFirstTlsByte = 0x16;

/// A new key and a certificate that it has signed, as PEM.
std::string make_certificate(const std::string& host);

/// A daemon's certificate and key.
class TlsIdentity {
 public:
  /// Both are PEM, and may be one text. The daemon's certificate comes before its issuers'. Throws
  /// `Error`.
  TlsIdentity(const std::string& certificates, const std::string& key);

  /// See `Address::fingerprint`.
  const std::string& fingerprint() const { return fingerprint_; }

 private:
  friend class TlsChannel;
  std::shared_ptr<ssl_ctx_st> context_;
  std::string fingerprint_;
};

/// One end of a connection. It does not own the socket. Once a call has thrown `Error`, it is of no
/// more use.
class TlsChannel {
 public:
  struct Progress {
    std::size_t bytes = 0;
    /// If this is not 0, repeat the same call once the socket has this event of `poll`.
    short waits_for = 0;
  };

  TlsChannel(int socket, const TlsIdentity& identity);
  /// A client's, whose handshake throws `unauthorized` unless the daemon is the address's.
  TlsChannel(int socket, const Address& daemon);
  TlsChannel(const TlsChannel&) = delete;
  TlsChannel& operator=(const TlsChannel&) = delete;

  /// It must be done before the others are called.
  Progress shake_hands();

  /// Fills `space` as far as bytes have come. At the end there are none, and nothing to wait for.
  Progress read(std::span<std::byte> space);
  /// The same, but the bytes are left to be read.
  Progress peek(std::span<std::byte> space);
  /// Whether bytes can be read that the socket no longer shows.
  bool has_unread() const;

  /// Counts only bytes that the socket has taken.
  Progress write(std::span<const iovec> parts);

 private:
  void open(ssl_ctx_st* context);
  Progress receive(int (*call)(ssl_st*, void*, std::size_t, std::size_t*),
                   std::span<std::byte> space);
  void seal(const char* data, std::size_t size);
  /// False if the socket is full.
  bool flush();

  int socket_;
  std::shared_ptr<ssl_st> ssl_;
  /// The fingerprint that a client insists on, if any.
  std::string pin_;
  /// Records on their way to the socket, how much of them has gone, and the bytes that they hold.
  std::vector<char> sealed_;
  std::size_t sent_ = 0;
  std::size_t plain_bytes_ = 0;
};

}  // namespace oriel
