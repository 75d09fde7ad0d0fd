#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "protocol/address.hpp"
#include "protocol/handshake.hpp"
#include "server/grant.hpp"

namespace oriel::server {

/// With the view token, which is a one-way function of the edit token. Throws for a scene's token.
Tokens tokens_of(const std::string& edit);

/// Reads the edit token from `file`, or from the user's own file if that is empty, after making it
/// if it is missing. Throws `Error`.
Tokens load_tokens(const std::filesystem::path& file);

/// What a token that was sent as it is entitles to, if anything.
std::optional<Grant> grant_of(std::string_view token, const Tokens& tokens);

/// The daemon's side of a login in which no token is sent.
class Handshake {
 public:
  /// Throws `unsupported_version`.
  Handshake(Hello hello, const Tokens& tokens);

  const Challenge& challenge() const { return challenge_; }
  /// Throws `unauthorized`.
  Grant grant(const Proof& proof) const;

 private:
  Hello hello_;
  Tokens tokens_;
  Challenge challenge_;
};

/// Of daemons that start together, all get the file of the first. Only the user can read it.
void make_secret_if_missing(const std::filesystem::path& path,
                            const std::function<std::string()>& text);
void warn_if_readable(const std::filesystem::path& path, std::string_view secret);

/// One line of JSON with the daemon's two addresses and two links.
std::string addresses_json(Address address, const Tokens& tokens);

/// The file of `--address-file`, which exists only while the daemon is ready.
class AddressFile {
 public:
  /// Removes what an earlier daemon left there. With an empty path, nothing does anything.
  explicit AddressFile(std::filesystem::path path);
  ~AddressFile();
  AddressFile(const AddressFile&) = delete;
  AddressFile& operator=(const AddressFile&) = delete;

  void write(const std::string& json) const;

 private:
  std::filesystem::path path_;
};

}  // namespace oriel::server
