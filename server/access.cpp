#include "server/access.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <utility>

#include "protocol/discovery.hpp"
#include "protocol/error.hpp"

namespace oriel::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxTokenBytes = 1024;

std::string read_token(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Error(ErrorCode::io, "token file", fmt::format("cannot read {}", path.string()));
  std::string text(2 * kMaxTokenBytes, '\0');
  text.resize(file.read(text.data(), std::ssize(text)).gcount());
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);

  std::string token;
  std::string more;
  std::istringstream(text) >> token >> more;
  const bool printable =
      std::all_of(token.begin(), token.end(), [](char c) { return c > ' ' && c <= '~'; });
  if (token.empty() || token.size() > kMaxTokenBytes || !printable || !more.empty()) {
    throw Error(ErrorCode::invalid_argument, "token file",
                fmt::format("{} must hold one word of at most {} ASCII characters; remove it to "
                            "have a new token made",
                            path.string(), kMaxTokenBytes));
  }
  return token;
}

std::string view_token_of(const std::string& edit_token) {
  const std::string input = "oriel view token\n" + edit_token;
  Hash digest{};
  SHA256(reinterpret_cast<const unsigned char*>(input.data()), input.size(), digest.data());
  return to_hex(digest).substr(0, 32);
}

}  // namespace

Tokens load_tokens(const fs::path& file) {
  const fs::path path = file.empty() ? state_directory() / "token" : file;
  std::error_code ignored;  // the write or the read reports what is wrong
  if (!fs::exists(path, ignored)) {
    fs::create_directories(path.parent_path(), ignored);
    // Of daemons that start together, all take the token of the first.
    write_private_file(path, random_token() + "\n", IfExists::keep);
  }
  const std::string edit = read_token(path);
  if ((fs::status(path, ignored).permissions() & fs::perms::others_read) != fs::perms::none) {
    spdlog::warn("other users can read the token in {}; chmod 600 it", path.string());
  }
  return {.edit = edit, .view = view_token_of(edit)};
}

std::string addresses_json(Address address, const Tokens& tokens) {
  address.token = tokens.edit;
  const std::string edit = to_string(address);
  address.token = tokens.view;
  // An address is percent-escaped, so it holds nothing that JSON would escape.
  return fmt::format(R"({{"address": "{}", "view_address": "{}"}})"
                     "\n",
                     edit, to_string(address));
}

AddressFile::AddressFile(fs::path path) : path_(std::move(path)) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    throw Error(ErrorCode::invalid_argument, "address file",
                fmt::format("{} exists and is not a plain file", path_.string()));
  }
  ::unlink(path_.c_str());
}

AddressFile::~AddressFile() { ::unlink(path_.c_str()); }

void AddressFile::write(const std::string& json) const {
  if (!path_.empty()) write_private_file(path_, json, IfExists::replace);
}

}  // namespace oriel::server
