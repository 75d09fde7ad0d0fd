#include "protocol/handshake.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

namespace oriel {
namespace {

/// The speaker is part of it, so that neither side's proof can be played back as the other's.
Proof prove(std::string_view speaker, std::string_view token, const Nonce& client,
            const Nonce& daemon) {
  std::vector<std::uint8_t> text(speaker.size() + 2 * sizeof(Nonce));
  auto at = std::copy(speaker.begin(), speaker.end(), text.begin());
  at = std::copy(client.begin(), client.end(), at);
  std::copy(daemon.begin(), daemon.end(), at);
  Proof proof{};
  if (HMAC(EVP_sha256(), token.empty() ? "" : token.data(), static_cast<int>(token.size()),
           text.data(), text.size(), proof.data(), nullptr) == nullptr) {
    throw Error(ErrorCode::internal, "", "OpenSSL could not compute an HMAC");
  }
  return proof;
}

bool same(const Proof& a, const Proof& b) {
  return CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

Nonce random_nonce() {
  Nonce nonce{};
  if (RAND_bytes(nonce.data(), static_cast<int>(nonce.size())) != 1) {
    throw Error(ErrorCode::internal, "", "OpenSSL could not make random bytes");
  }
  return nonce;
}

std::string random_token() { return to_hex(random_nonce()).substr(0, 32); }

Hello make_hello() { return {.nonce = random_nonce()}; }

Challenge make_challenge(const Hello& hello, const Tokens& tokens) {
  if (hello.version != kProtocolVersion) {
    throw Error(ErrorCode::unsupported_version, "version",
                fmt::format("the client speaks version {} of the protocol, and the daemon {}",
                            hello.version, kProtocolVersion));
  }
  const Nonce nonce = random_nonce();
  return {nonce, prove("daemon", tokens.edit, hello.nonce, nonce),
          prove("daemon", tokens.view, hello.nonce, nonce)};
}

Proof answer_challenge(const Hello& hello, const Challenge& challenge, std::string_view token) {
  const Proof expected = prove("daemon", token, hello.nonce, challenge.nonce);
  if (!same(expected, challenge.edit_proof) && !same(expected, challenge.view_proof)) {
    throw Error(ErrorCode::unauthorized, "token",
                "the daemon does not know this token: it is wrong, or this is another daemon");
  }
  return prove("client", token, hello.nonce, challenge.nonce);
}

Role check_login(const Hello& hello, const Challenge& challenge, const Login& login,
                 const Tokens& tokens) {
  const auto proves = [&](const std::string& token) {
    return !token.empty() &&
           same(login.proof, prove("client", token, hello.nonce, challenge.nonce));
  };
  if (proves(tokens.edit)) return Role::edit;
  if (proves(tokens.view)) return Role::view;
  throw Error(ErrorCode::unauthorized, "token", "is neither the edit token nor the view token");
}

}  // namespace oriel
