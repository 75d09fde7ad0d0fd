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

/// The token with the same role in one scene and none in any other. It is a one-way function of
/// `token`, so a daemon keeps no list of them. An empty scene leaves the tokens as they are.
std::string scene_token(std::string_view token, std::string_view scene);
Tokens scene_tokens(const Tokens& tokens, std::string_view scene);
/// The scene that a token claims to be limited to; empty if it is not.
std::string scene_of_token(std::string_view token);

/// The first message of a client with that token.
Hello make_hello(std::string_view token = {});

/// The daemon's answer, with the tokens of the hello's scene. Throws `unsupported_version`.
Challenge make_challenge(const Hello& hello, const Tokens& tokens);

/// The client's `Login::proof`. Throws `unauthorized` if the daemon does not know `token`.
Proof answer_challenge(const Hello& hello, const Challenge& challenge, std::string_view token);

/// What the login's proof entitles it to. Throws `unauthorized`.
Role check_login(const Hello& hello, const Challenge& challenge, const Login& login,
                 const Tokens& tokens);

}  // namespace oriel
