#pragma once

#include <string>
#include <string_view>

#include "protocol/messages.hpp"

namespace oriel {

// Each side proves that it knows a token with an HMAC of both nonces, the daemon first. No token
// is sent before both have.

struct Tokens {
  std::string edit;
  std::string view;
};

/// From a cryptographic generator.
Nonce random_nonce();
/// 128 random bits, as hex.
std::string random_token();

/// The client's first message.
Hello make_hello();

/// The daemon's answer. Throws `unsupported_version`.
Challenge make_challenge(const Hello& hello, const Tokens& tokens);

/// The client's `Login::proof`. Throws `unauthorized` if the daemon does not know `token`.
Proof answer_challenge(const Hello& hello, const Challenge& challenge, std::string_view token);

/// What the login's proof entitles it to. Throws `unauthorized`.
Role check_login(const Hello& hello, const Challenge& challenge, const Login& login,
                 const Tokens& tokens);

}  // namespace oriel
