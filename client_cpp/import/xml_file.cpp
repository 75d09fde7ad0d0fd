#include "client_cpp/import/xml_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "client_cpp/import/mesh_text.hpp"

namespace oriel {
namespace {

/// assimp recurses as deep as a document does.
constexpr int kMaxDepth = 512;

struct Lister : pugi::xml_tree_walker {
  std::vector<pugi::xml_node> elements;

  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element) elements.push_back(node);
    return depth() < kMaxDepth;
  }
};

}  // namespace

XmlFile::XmlFile(std::string_view content) {
  const pugi::xml_parse_result result = document_.load_buffer(
      content.data(), content.size(), pugi::parse_default | pugi::parse_trim_pcdata);
  // Offsets do not lead back into a file of wider characters, whose messages so have no line.
  if (result.encoding == pugi::encoding_utf8 || result.encoding == pugi::encoding_latin1) {
    const char end = content.find('\n') == std::string_view::npos ? '\r' : '\n';
    std::size_t start = 0;
    do {
      lines_.push_back(static_cast<std::ptrdiff_t>(start));
    } while ((start = content.find(end, start) + 1) != 0);
  }
  if (!result) {
    throw_malformed(at(result.offset, fmt::format("damaged XML: {}", result.description())));
  }
  Lister lister;
  if (!document_.traverse(lister)) {
    fail(lister.elements.back(),
         fmt::format("elements are nested past the limit of {}", kMaxDepth));
  }
  elements_ = std::move(lister.elements);
}

std::string XmlFile::to_text() const {
  std::ostringstream text;
  document_.save(text, "", pugi::format_raw, pugi::encoding_utf8);
  return std::move(text).str();
}

std::string XmlFile::at(std::ptrdiff_t offset, std::string_view text) const {
  if (lines_.empty()) return std::string(text);
  return fmt::format("line {}: {}", std::ranges::upper_bound(lines_, offset) - lines_.begin(),
                     text);
}

std::string XmlFile::at(pugi::xml_node node, std::string_view text) const {
  return at(node.offset_debug(), text);
}

void XmlFile::fail(pugi::xml_node node, std::string_view reason) const {
  throw_malformed(at(node, reason));
}

}  // namespace oriel
