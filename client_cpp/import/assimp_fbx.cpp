#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstring>

#include "client_cpp/import/assimp_input.hpp"
#include "client_cpp/import/mesh_text.hpp"

namespace oriel {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kVersionAt = 23;
constexpr int kMaxRecordDepth = 64;
/// No deflate stream grows more than this.
constexpr std::uint64_t kBestRatio = 1032;

/// Walks the records of a binary file, whose lengths assimp would allocate before it reads them.
class FbxChecker {
 public:
  explicit FbxChecker(std::string_view content) : content_(content) {}

  void check() {
    skip(kVersionAt);
    wide_ = take(4) >= 7500;
    while (check_record(0)) {
    }
  }

 private:
  [[noreturn]] void fail() const {
    throw_malformed(fmt::format("is damaged or cut short at byte {}", at_));
  }

  void skip(std::uint64_t bytes) {
    if (bytes > content_.size() - at_) fail();
    at_ += bytes;
  }

  std::uint64_t take(std::size_t bytes) {
    skip(bytes);
    std::uint64_t value = 0;
    std::memcpy(&value, &content_[at_ - bytes], bytes);
    return value;
  }

  /// False for the empty record that ends a list.
  bool check_record(int depth) {
    const std::uint64_t end = take(wide_ ? 8 : 4);
    const std::uint64_t properties = take(wide_ ? 8 : 4);
    skip(wide_ ? 8 : 4);
    skip(take(1));
    if (end == 0) return false;
    if (end > content_.size() || depth > kMaxRecordDepth) fail();
    for (std::uint64_t i = 0; i < properties; ++i) check_property();
    while (at_ < end && check_record(depth + 1)) {
    }
    if (at_ != end) fail();
    return true;
  }

  void check_property() {
    const auto type = static_cast<char>(take(1));
    if (type == 'S' || type == 'R') return skip(take(4));
    constexpr std::string_view kScalars = "CYIFDL";
    constexpr std::array<std::size_t, 6> kScalarBytes{1, 2, 4, 4, 8, 8};
    if (kScalars.find(type) != std::string_view::npos)
      return skip(kScalarBytes[kScalars.find(type)]);
    if ("bcifdl"sv.find(type) == std::string_view::npos) fail();
    const std::uint64_t bytes = take(4) * (type == 'b' || type == 'c'   ? 1
                                           : type == 'i' || type == 'f' ? 4
                                                                        : 8);
    const bool compressed = take(4) != 0;
    const std::uint64_t stored = take(4);
    if (compressed ? bytes > stored * kBestRatio : bytes != stored) fail();
    skip(stored);
  }

  std::string_view content_;
  std::size_t at_ = 0;
  bool wide_ = false;
};

/// An embedded file is pieces of base64, in quotes and between commas. assimp crashes on others.
void check_embedded(std::string_view pieces) {
  const auto fits = [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 || c == '+' || c == '/');
  };
  while (!pieces.empty()) {
    std::string_view piece = pieces.substr(0, pieces.find(','));
    pieces.remove_prefix(std::min(piece.size() + 1, pieces.size()));
    piece = trim(piece);
    if (piece.empty() || piece == "\"\"") continue;
    const bool framed = piece.size() % 4 == 2 && piece.front() == '"' && piece.back() == '"';
    if (!framed || !std::ranges::all_of(piece.substr(1, piece.find_last_not_of("=\"")), fits)) {
      throw_malformed("has a damaged embedded file");
    }
  }
}

/// In text an array is "*COUNT {", and the connections come after all geometry.
void check_text(std::string_view text) {
  int depth = 0;
  bool connected = false;
  bool in_file = false;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = trim(take_line(rest));
    if (line.starts_with(';')) continue;
    connected |= line.starts_with("Connections:");
    const bool starts_file = line.starts_with("Content:");
    in_file = starts_file || (in_file && (line.empty() || line[0] == '"' || line[0] == ','));
    if (in_file) check_embedded(line.substr(starts_file ? 8 : 0));
    if (line.starts_with('}')) --depth;
    if (!line.ends_with('{')) continue;
    if (++depth > kMaxRecordDepth) throw_malformed("is damaged: its blocks are nested too deep");
    std::string_view words = line;
    take_word(words);
    const std::string_view count = take_word(words);
    if (count.starts_with('*') && to_number<std::size_t>(count.substr(1)) > text.size()) {
      throw_malformed("is damaged: an array claims more than the file can hold");
    }
  }
  if (!connected || depth > 0) throw_malformed("is cut short, or is not an FBX file");
}

}  // namespace

AssimpInput prepare_fbx(std::string_view content) {
  const bool binary = content.starts_with("Kaydara FBX Binary");
  if (binary) {
    FbxChecker(content).check();
  } else {
    check_text(without_bom(content));
  }
  AssimpInput input{.content = std::string(without_bom(content))};
  std::string& copy = *input.content;
  const std::string_view head = std::string_view(copy).substr(0, 8192);
  input.from_blender = head.find("Blender") != std::string_view::npos;

  // Only in strict mode does assimp tell of a damaged object instead of dropping it. That mode also
  // refuses versions after 7400, which it reads just the same.
  constexpr std::uint32_t kNewest = 7400;
  const std::string_view key = binary ? "FBXVersionI" : "FBXVersion: ";
  const std::size_t found = head.find(key);
  if (found != std::string_view::npos && found + key.size() + 4 <= head.size()) {
    char* field = &copy[found + key.size()];
    std::uint32_t version = to_number<std::uint32_t>({field, 4}).value_or(0);
    if (binary) std::memcpy(&version, field, 4);
    if (version > kNewest && binary) std::memcpy(field, &kNewest, 4);
    if (version > kNewest && !binary) std::to_chars(field, field + 4, kNewest);
  }
  return input;
}

}  // namespace oriel
