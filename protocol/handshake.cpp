#include "protocol/handshake.hpp"

#include <fmt/core.h>
#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>

#include "protocol/address.hpp"

namespace oriel {
namespace {

constexpr std::string_view kSceneTokenPrefix = "scene.";
constexpr std::size_t kTokenDigits = 32;

Proof hmac_of(std::string_view token, std::string_view text) {
  Proof proof{};
  if (HMAC(EVP_sha256(), token.empty() ? "" : token.data(), static_cast<int>(token.size()),
           reinterpret_cast<const unsigned char*>(text.data()), text.size(), proof.data(),
           nullptr) == nullptr) {
    throw Error(ErrorCode::internal, "", "OpenSSL could not compute an HMAC");
  }
  return proof;
}

/// The speaker is part of it, so that neither side's proof can be played back as the other's, or
/// be a scene's token.
Proof prove(std::string_view speaker, std::string_view token, const Nonce& client,
            const Nonce& daemon) {
  std::string text(speaker);
  for (const Nonce* nonce : {&client, &daemon}) {
    text.append(reinterpret_cast<const char*>(nonce->data()), nonce->size());
  }
  return hmac_of(token, text);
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

std::string random_token() { return to_hex(random_nonce()).substr(0, kTokenDigits); }

std::string scene_token(std::string_view token, std::string_view scene) {
  if (scene.empty()) return std::string(token);
  std::string text(kSceneTokenPrefix);
  for (const char letter : scene) text += fmt::format("{:02x}", static_cast<unsigned char>(letter));
  return text + "." + to_hex(hmac_of(token, text)).substr(0, kTokenDigits);
}

Tokens scene_tokens(const Tokens& tokens, std::string_view scene) {
  return {scene_token(tokens.edit, scene), scene_token(tokens.view, scene)};
}

std::string scene_of_token(std::string_view token) {
  if (!token.starts_with(kSceneTokenPrefix)) return {};
  const auto [digits, secret] = split(token.substr(kSceneTokenPrefix.size()), '.');
  if (secret.size() != kTokenDigits) return {};
  std::string escaped;
  for (std::size_t at = 0; at < digits.size(); at += 2) {
    escaped.append(1, '%').append(digits.substr(at, 2));
  }
  return percent_decoded(escaped).value_or("");
}

Hello make_hello(std::string_view token) {
  return {.nonce = random_nonce(), .scene = scene_of_token(token)};
}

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
