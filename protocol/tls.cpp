#include "protocol/tls.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "protocol/error.hpp"
#include "protocol/resources.hpp"

namespace oriel {
namespace {

constexpr std::size_t kTlsRecordBytes = SSL3_RT_MAX_PLAIN_LENGTH;
/// What one write encrypts: enough to make its system call cheap, and small enough for the cache.
constexpr std::size_t kTlsBatchBytes = 16 * kTlsRecordBytes;

std::string openssl_reason() {
  const char* reason = ERR_reason_error_string(ERR_peek_error());
  ERR_clear_error();
  return reason != nullptr ? reason : "the connection was closed";
}

void require_openssl(bool done) {
  if (!done) throw Error(ErrorCode::internal, "", "OpenSSL has failed: " + openssl_reason());
}

template <class T, class Free>
std::shared_ptr<T> openssl_object(T* object, Free free) {
  require_openssl(object != nullptr);
  return {object, free};
}

std::shared_ptr<SSL_CTX> new_tls_context(const SSL_METHOD* method) {
  ERR_clear_error();
  auto context = openssl_object(SSL_CTX_new(method), SSL_CTX_free);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_3_VERSION);
  SSL_CTX_set_num_tickets(context.get(), 0);
  // Packets, HTTP and WebSocket all give their own lengths, so none can be cut short unnoticed.
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  return context;
}

std::string fingerprint_of(const X509* certificate) {
  Hash digest{};
  return X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) == 1 ? to_hex(digest) : "";
}

/// The pinned certificate is trusted whatever its names, dates and issuer.
int check_pin(X509_STORE_CTX* store, void* pin) {
  if (fingerprint_of(X509_STORE_CTX_get0_cert(store)) == *static_cast<std::string*>(pin)) return 1;
  X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_REJECTED);
  return 0;
}

std::shared_ptr<BIO> pem_source(const std::string& text) {
  return openssl_object(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free);
}

/// Without this, OpenSSL would ask at the terminal.
int no_passphrase(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*user*/) { return -1; }

}  // namespace

std::string make_certificate(const std::string& host) {
  constexpr int kDays = 20 * 365;
  constexpr long kSlowClockSeconds = 24L * 3600;
  const auto key = openssl_object(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const auto owner = openssl_object(X509_new(), X509_free);
  X509* made = owner.get();
  X509_NAME* name = X509_get_subject_name(made);
  const std::string hosts = "DNS:localhost,IP:127.0.0.1,IP:::1,DNS:" + host;
  const auto alternatives =
      openssl_object(X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, hosts.c_str()),
                     X509_EXTENSION_free);
  // Firefox refuses two certificates with one issuer and one number.
  std::uint64_t serial = 0;
  const auto pem = openssl_object(BIO_new(BIO_s_mem()), BIO_free);
  require_openssl(
      RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1 &&
      ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), serial | 1U) == 1 &&
      X509_set_version(made, X509_VERSION_3) == 1 &&
      X509_gmtime_adj(X509_getm_notBefore(made), -kSlowClockSeconds) != nullptr &&
      X509_time_adj_ex(X509_getm_notAfter(made), kDays, 0, nullptr) != nullptr &&
      X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                 reinterpret_cast<const unsigned char*>("Oriel"), -1, -1, 0) == 1 &&
      X509_set_issuer_name(made, name) == 1 && X509_set_pubkey(made, key.get()) == 1 &&
      X509_add_ext(made, alternatives.get(), -1) == 1 &&
      X509_sign(made, key.get(), EVP_sha256()) > 0 && PEM_write_bio_X509(pem.get(), made) == 1 &&
      PEM_write_bio_PrivateKey(pem.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) == 1);
  char* text = nullptr;
  const long size = BIO_get_mem_data(pem.get(), &text);
  return {text, static_cast<std::size_t>(size)};
}

TlsIdentity::TlsIdentity(const std::string& certificates, const std::string& key)
    : context_(new_tls_context(TLS_server_method())) {
  const auto refuse = [](const std::string& reason) {
    ERR_clear_error();
    throw Error(ErrorCode::invalid_argument, "certificate", reason);
  };
  const auto chain = pem_source(certificates);
  while (X509* next = PEM_read_bio_X509(chain.get(), nullptr, no_passphrase, nullptr)) {
    const auto owner = openssl_object(next, X509_free);
    const bool taken = fingerprint_.empty() ? SSL_CTX_use_certificate(context_.get(), next) == 1
                                            : SSL_CTX_add1_chain_cert(context_.get(), next) == 1;
    if (!taken) refuse(openssl_reason());
    if (fingerprint_.empty()) fingerprint_ = fingerprint_of(next);
  }
  if (fingerprint_.empty()) refuse("there is no certificate in PEM format");

  EVP_PKEY* found = PEM_read_bio_PrivateKey(pem_source(key).get(), nullptr, no_passphrase, nullptr);
  if (found == nullptr) refuse("there is no private key in PEM format without a passphrase");
  if (SSL_CTX_use_PrivateKey(context_.get(), openssl_object(found, EVP_PKEY_free).get()) != 1 ||
      SSL_CTX_check_private_key(context_.get()) != 1) {
    refuse("the key is not that of the first certificate");
  }
  ERR_clear_error();
}

TlsChannel::TlsChannel(int socket, const TlsIdentity& identity) : socket_(socket) {
  open(identity.context_.get());
  SSL_set_accept_state(ssl_.get());
}

TlsChannel::TlsChannel(int socket, const Address& daemon)
    : socket_(socket), pin_(daemon.fingerprint == kByAuthority ? "" : daemon.fingerprint) {
  const auto context = new_tls_context(TLS_client_method());
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  if (pin_.empty()) {
    require_openssl(SSL_CTX_set_default_verify_paths(context.get()) == 1);
  } else {
    SSL_CTX_set_cert_verify_callback(context.get(), check_pin, &pin_);
  }
  open(context.get());
  const char* host = daemon.host.c_str();
  require_openssl(SSL_set1_host(ssl_.get(), host) == 1);
  if (!is_ip_address(daemon.host)) require_openssl(SSL_set_tlsext_host_name(ssl_.get(), host) == 1);
  SSL_set_connect_state(ssl_.get());
}

// Records are written to memory: OpenSSL's own writes to a socket would raise SIGPIPE in the user's
// program, and cost a system call each.
void TlsChannel::open(SSL_CTX* context) {
  ssl_ = openssl_object(SSL_new(context), SSL_free);
  SSL_set0_rbio(ssl_.get(), BIO_new_socket(socket_, BIO_NOCLOSE));
  SSL_set0_wbio(ssl_.get(), BIO_new(BIO_s_mem()));
  require_openssl(SSL_get_rbio(ssl_.get()) != nullptr && SSL_get_wbio(ssl_.get()) != nullptr);
}

TlsChannel::Progress TlsChannel::shake_hands() {
  ERR_clear_error();
  const int outcome = SSL_get_error(ssl_.get(), SSL_do_handshake(ssl_.get()));
  if (outcome == SSL_ERROR_NONE || outcome == SSL_ERROR_WANT_READ) {
    if (!flush()) return {.waits_for = POLLOUT};
    return outcome == SSL_ERROR_NONE ? Progress{} : Progress{.waits_for = POLLIN};
  }
  const bool plain = ERR_GET_REASON(ERR_peek_error()) == SSL_R_WRONG_VERSION_NUMBER;
  const std::string reason = openssl_reason();
  if (const long verdict = SSL_get_verify_result(ssl_.get()); verdict != X509_V_OK) {
    throw Error(ErrorCode::unauthorized, "fingerprint",
                pin_.empty() ? fmt::format("the daemon's certificate is not trusted: {}",
                                           X509_verify_cert_error_string(verdict))
                             : "is not that of the daemon's certificate: this is another daemon, "
                               "or its certificate has been replaced");
  }
  flush();  // the alert that says why
  throw Error(ErrorCode::disconnected, "",
              plain ? "it does not answer in TLS, which the address's fingerprint asks for"
                    : "the TLS handshake failed: " + reason);
}

TlsChannel::Progress TlsChannel::receive(int (*call)(SSL*, void*, std::size_t, std::size_t*),
                                         std::span<std::byte> space) {
  ERR_clear_error();
  std::size_t bytes = 0;
  switch (SSL_get_error(ssl_.get(), call(ssl_.get(), space.data(), space.size(), &bytes))) {
    case SSL_ERROR_NONE:
    case SSL_ERROR_ZERO_RETURN:
      return {.bytes = bytes};
    case SSL_ERROR_WANT_READ:
      return {.waits_for = POLLIN};
    default:
      throw Error(ErrorCode::disconnected, "", openssl_reason());
  }
}

TlsChannel::Progress TlsChannel::read(std::span<std::byte> space) {
  std::size_t total = 0;
  try {
    while (total < space.size()) {
      const Progress record = receive(SSL_read_ex, space.subspan(total));
      if (record.bytes == 0) return total == 0 ? record : Progress{.bytes = total};
      total += record.bytes;
    }
  } catch (const Error&) {
    // What came before is good, and may say why. The next read fails again.
    if (total == 0) throw;
  }
  return {.bytes = total};
}

TlsChannel::Progress TlsChannel::peek(std::span<std::byte> space) {
  return receive(SSL_peek_ex, space);
}

bool TlsChannel::has_unread() const { return SSL_pending(ssl_.get()) > 0; }

TlsChannel::Progress TlsChannel::write(std::span<const iovec> parts) {
  if (plain_bytes_ == 0) {
    std::string small;  // parts that share a record
    for (const iovec& part : parts) {
      const auto* data = static_cast<const char*>(part.iov_base);
      const std::size_t size = std::min(part.iov_len, kTlsBatchBytes - plain_bytes_);
      plain_bytes_ += size;
      if (size >= kTlsRecordBytes) {
        seal(small.data(), small.size());
        small.clear();
        seal(data, size);
      } else if (size > 0) {
        small.append(data, size);
      }
    }
    seal(small.data(), small.size());
  }
  if (!flush()) return {.waits_for = POLLOUT};
  return {.bytes = std::exchange(plain_bytes_, 0)};
}

void TlsChannel::seal(const char* data, std::size_t size) {
  ERR_clear_error();
  std::size_t written = 0;
  if (size == 0 || SSL_write_ex(ssl_.get(), data, size, &written) == 1) return;
  throw Error(ErrorCode::disconnected, "", openssl_reason());
}

bool TlsChannel::flush() {
  BIO* records = SSL_get_wbio(ssl_.get());
  while (true) {
    if (sent_ == sealed_.size()) {
      sent_ = 0;
      sealed_.resize(BIO_ctrl_pending(records));
      if (sealed_.empty()) return true;
      BIO_read(records, sealed_.data(), static_cast<int>(sealed_.size()));
    }
    const ssize_t count = ::send(socket_, &sealed_[sent_], sealed_.size() - sent_, MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) return false;
    if (count < 0) throw Error(ErrorCode::disconnected, "", std::generic_category().message(errno));
    sent_ += static_cast<std::size_t>(count);
  }
}

}  // namespace oriel
