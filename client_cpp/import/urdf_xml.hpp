#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "client_cpp/import/model.hpp"
#include "client_cpp/import/xml_file.hpp"

namespace oriel {

/// The attributes of a URDF. Each function throws, with the line, for one that is wrong.
class UrdfXml : public XmlFile {
 public:
  /// `file_name` is for the message that tells how to expand xacro.
  UrdfXml(std::string_view content, std::string file_name);

  /// Empty if it is absent.
  std::string text(pugi::xml_node element, const char* attribute) const;
  std::string required(pugi::xml_node element, const char* attribute) const;
  pugi::xml_node required_child(pugi::xml_node element, const char* name) const;

  /// Without `usual`, the attribute must be there.
  double number(pugi::xml_node element, const char* attribute,
                std::optional<double> usual = {}) const;
  Point triple(pugi::xml_node element, const char* attribute,
               std::optional<Point> usual = {}) const;
  /// Reads from `fewest` to all of `numbers`.
  void read(pugi::xml_node element, const char* attribute, std::span<double> numbers,
            std::size_t fewest) const;

  /// Puts the <origin> within `element` into `node`.
  void read_origin(pugi::xml_node element, ModelNode& node) const;

 private:
  [[noreturn]] void fail_as_xacro(pugi::xml_node element) const;

  std::string file_name_;
};

/// What to tell the user of a file that is xacro.
std::string xacro_advice(std::string_view file_name);

}  // namespace oriel
