#include "protocol/texts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

void check_text(std::string_view text) {
  check_limit(text.size(), kMaxNameBytes, "bytes in one text", "texts");
  for (std::size_t first = 0; first < text.size();) {
    const std::size_t end = std::min(text.find('\n', first), text.size());
    if (end != first) check_name(text.substr(first, end - first), "texts");
    first = end + 1;
  }
}

}  // namespace

Array<char> pack_texts(std::span<const std::string> texts) {
  std::vector<char> packed;
  for (const std::string& text : texts) {
    if (text.find('\0') != std::string::npos) check_text(text);
    packed.insert(packed.end(), text.c_str(), text.c_str() + text.size() + 1);
  }
  return Array(std::move(packed));
}

std::vector<std::string_view> unpack_texts(const Array<char>& packed) {
  std::vector<std::string_view> texts;
  for (std::size_t at = 0; at < packed.size(); at += texts.back().size() + 1) {
    texts.emplace_back(&packed[at]);
  }
  return texts;
}

void check_annotation(const SceneNode& node, bool new_texts) {
  const auto refuse = [](const char* path, const std::string& reason) {
    throw Error(ErrorCode::invalid_argument, path, reason);
  };
  if (node.annotation > Annotation::decal) refuse("annotation", "is of an unknown kind");
  if (node.annotation == Annotation::decal) check_limit(node.count, kMaxDecals, "decals", "count");
  if (node.annotation != Annotation::none && node.geometry.kind != ShapeKind::none) {
    refuse("annotation", "cannot go with a shape");
  }
  if (node.annotation != Annotation::labels) {
    if (!node.texts.empty()) refuse("texts", "only labels have them");
    return;
  }
  if (!node.texts.empty() && node.texts[node.texts.size() - 1] != '\0') {
    refuse("texts", "the last has no zero byte after it");
  }
  const auto count = static_cast<std::size_t>(std::count(node.texts.begin(), node.texts.end(), 0));
  if (count != 1 && count != node.count && node.count != 0) {
    refuse("texts", fmt::format("there are {}; expected one for each of {} labels, or one for all",
                                count, node.count));
  }
  if (new_texts && node.count != 0) std::ranges::for_each(unpack_texts(node.texts), check_text);
}

}  // namespace oriel
