#include "client_cpp/import/urdf_xml.hpp"

#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <glm/gtc/quaternion.hpp>

#include "client_cpp/import/mesh_text.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {

std::string xacro_advice(std::string_view file_name) {
  std::string stem = std::filesystem::path(file_name).stem().string();
  if (stem.ends_with(".urdf")) stem.resize(stem.size() - 5);
  if (stem + ".urdf" == file_name) stem += "_expanded";
  return fmt::format(
      "this is xacro, not plain URDF; expand it with `xacro {} > {}` and load the result (xacro "
      "comes with ROS, or with `pip install xacro`)",
      in_quotes(file_name), in_quotes(stem + ".urdf"));
}

UrdfXml::UrdfXml(std::string_view content, std::string file_name)
    : XmlFile(content), file_name_(std::move(file_name)) {
  // The namespace alone says nothing: xacro leaves it in what it writes.
  for (const pugi::xml_node element : elements()) {
    if (std::string_view(element.name()).starts_with("xacro:")) fail_as_xacro(element);
  }
  if (std::string_view(root().name()) != "robot") {
    fail(root(), fmt::format("a URDF starts with <robot>, not <{}>", printable(root().name())));
  }
}

void UrdfXml::fail_as_xacro(pugi::xml_node element) const {
  fail(element, xacro_advice(file_name_));
}

std::string UrdfXml::text(pugi::xml_node element, const char* attribute) const {
  const std::string_view value = trim(element.attribute(attribute).value());
  if (value.find("${") != std::string_view::npos || value.find("$(") != std::string_view::npos)
    fail_as_xacro(element);
  return std::string(value);
}

std::string UrdfXml::required(pugi::xml_node element, const char* attribute) const {
  std::string value = text(element, attribute);
  if (value.empty()) fail(element, fmt::format("<{}> has no {}", element.name(), attribute));
  return value;
}

pugi::xml_node UrdfXml::required_child(pugi::xml_node element, const char* name) const {
  const pugi::xml_node child = element.child(name);
  if (!child) fail(element, fmt::format("<{}> has no <{}>", element.name(), name));
  return child;
}

void UrdfXml::read(pugi::xml_node element, const char* attribute, std::span<double> numbers,
                   std::size_t fewest) const {
  const std::string value = required(element, attribute);
  std::string_view rest = value;
  std::size_t count = 0;
  bool good = true;
  for (; good && count < numbers.size() && !rest.empty(); ++count) {
    const std::optional<double> number = to_number<double>(take_word(rest));
    // Only a limit may be infinite.
    good = number &&
           (std::string_view(element.name()) == "limit" ? !std::isnan(*number)
                                                        : std::abs(*number) < kMaxCoordinate);
    numbers[count] = number.value_or(0);
  }
  if (good && count >= fewest && rest.empty()) return;
  fail(element,
       fmt::format("{} of <{}> must be {}, but is {}", attribute, element.name(),
                   numbers.size() == 1 ? "a number"
                                       : fmt::format("{} numbers between spaces", numbers.size()),
                   in_quotes(value)));
}

double UrdfXml::number(pugi::xml_node element, const char* attribute,
                       std::optional<double> usual) const {
  if (usual && text(element, attribute).empty()) return *usual;
  double value = 0;
  read(element, attribute, {&value, 1}, 1);
  return value;
}

Point UrdfXml::triple(pugi::xml_node element, const char* attribute,
                      std::optional<Point> usual) const {
  if (usual && text(element, attribute).empty()) return *usual;
  Point value{};
  read(element, attribute, value, 3);
  return value;
}

void UrdfXml::read_origin(pugi::xml_node element, ModelNode& node) const {
  const pugi::xml_node origin = element.child("origin");
  node.position = triple(origin, "xyz", Point{});
  // Roll, pitch and yaw about fixed axes, in that order, which is how glm takes them.
  const Point rpy = triple(origin, "rpy", Point{});
  const glm::dquat turn(glm::dvec3(rpy[0], rpy[1], rpy[2]));
  node.xyzw = {turn.x, turn.y, turn.z, turn.w};
  // URDF 1.1 has this in place of rpy.
  if (origin.attribute("quat_xyzw")) read(origin, "quat_xyzw", node.xyzw, 4);
  if (node.xyzw == std::array<double, 4>{}) fail(origin, "quat_xyzw is zero");
}

}  // namespace oriel
