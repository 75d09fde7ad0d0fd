#pragma once

#include <cstddef>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace oriel {

/// A parsed document that can tell where its elements are. Its errors lack the file's name.
class XmlFile {
 public:
  explicit XmlFile(std::string_view content);

  pugi::xml_node root() const { return document_.document_element(); }
  /// Every element, in the file's order.
  const std::vector<pugi::xml_node>& elements() const { return elements_; }

  /// The document as it is now, in UTF-8, with no space around any element's text.
  std::string to_text() const;

  /// "line 12: TEXT"
  std::string at(pugi::xml_node node, std::string_view text) const;
  [[noreturn]] void fail(pugi::xml_node node, std::string_view reason) const;

 private:
  std::string at(std::ptrdiff_t offset, std::string_view text) const;

  pugi::xml_document document_;
  std::vector<pugi::xml_node> elements_;
  /// Where lines start, in the UTF-8 that pugixml counts in.
  std::vector<std::ptrdiff_t> lines_;
};

}  // namespace oriel
