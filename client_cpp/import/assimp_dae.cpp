#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "client_cpp/import/assimp_input.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "client_cpp/import/xml_file.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

class DaeChecker {
 public:
  DaeChecker(const XmlFile& xml, std::size_t bytes, ImportReport& report)
      : xml_(xml), bytes_(bytes), report_(report) {
    for (const pugi::xml_node element : xml.elements()) {
      if (const pugi::xml_attribute id = element.attribute("id"))
        by_id_.emplace(id.value(), element);
    }
  }

  void check() {
    bool has_holes = false;
    for (const pugi::xml_node element : xml_.elements()) {
      const std::string_view name = element.name();
      if (element.attribute("count").as_ullong() > bytes_) {
        xml_.fail(element, fmt::format("a count of {} is more than the file can hold",
                                       printable(element.attribute("count").value())));
      }
      if (name == "accessor") check_accessor(element);
      if (name == "triangles" || name == "polylist") check_faces(element);
      if (name == "p") check_indices(element);
      if (name == "instance_geometry") target(element, "url", "geometry");
      if (name == "instance_controller") target(element, "url", "controller");
      if (name == "visual_scene") count_nodes(element, 0);
      has_holes |= name == "ph";
    }
    if (has_holes)
      report_.warnings.emplace_back("polygons with holes are not drawn; export triangles");
  }

 private:
  /// Exporters give one id to things of several kinds, which assimp keeps apart.
  pugi::xml_node find(pugi::xml_attribute url, std::string_view kind) const {
    const std::string_view text = url.value();
    const auto [first, last] = by_id_.equal_range(text.substr(text.starts_with('#') ? 1 : 0));
    for (auto at = first; at != last; ++at) {
      if (at->second.name() == kind) return at->second;
    }
    return {};
  }

  pugi::xml_node target(pugi::xml_node element, const char* attribute,
                        std::string_view kind) const {
    const pugi::xml_node found = find(element.attribute(attribute), kind);
    if (found) return found;
    xml_.fail(element, fmt::format("there is no {} {} in this file", kind,
                                   in_quotes(element.attribute(attribute).value())));
  }

  void check_accessor(pugi::xml_node accessor) const {
    const pugi::xml_node array = find(accessor.attribute("source"), "float_array");
    const double needed =
        accessor.attribute("count").as_double() * accessor.attribute("stride").as_double(1);
    // Animations, whose counts are often wrong, are not read.
    if (array && std::string_view(accessor.parent().parent().parent().name()) == "mesh" &&
        needed + accessor.attribute("offset").as_double() > array.attribute("count").as_double()) {
      xml_.fail(accessor, "an accessor reads past the end of its array");
    }
  }

  /// assimp never gets past anything else.
  void check_indices(pugi::xml_node list) const {
    const auto fits = [](char c) {
      return (c >= '0' && c <= '9') || c == '-' || c == ' ' || c == '\t' || c == '\n';
    };
    if (!std::ranges::all_of(std::string_view(list.text().get()), fits)) {
      xml_.fail(list, "the faces' indices are not all whole numbers");
    }
  }

  void check_faces(pugi::xml_node faces) const {
    if (faces.attribute("count").as_ullong() > 0 && faces.child("p").text().empty()) {
      xml_.fail(faces, "the faces' indices are missing");
    }
    std::string_view sizes = faces.child_value("vcount");
    std::size_t corners = 0;
    for (std::string_view word; !(word = take_word(sizes)).empty();) {
      corners += to_number<std::uint32_t>(word).value_or(bytes_);
      if (corners >= bytes_) xml_.fail(faces, "the faces have more corners than the file can hold");
    }
  }

  /// With every `instance_node` copied out, as assimp will.
  std::size_t count_nodes(pugi::xml_node node, std::uint32_t depth) {
    if (const auto known = node_counts_.find(node); known != node_counts_.end())
      return known->second;
    constexpr std::uint32_t kDeepest = 512;  // assimp recurses
    if (depth > kDeepest) xml_.fail(node, "a node contains itself, or is nested too deep");
    std::size_t count = 1;
    for (const pugi::xml_node child : node.children("node")) count += count_nodes(child, depth + 1);
    for (const pugi::xml_node child : node.children("instance_node")) {
      count += count_nodes(target(child, "url", "node"), depth + 1);
    }
    if (count > kMaxNodes)
      xml_.fail(node, fmt::format("it has more than the limit of {} nodes", kMaxNodes));
    return node_counts_[node] = count;
  }

  const XmlFile& xml_;
  std::size_t bytes_;
  ImportReport& report_;
  std::multimap<std::string_view, pugi::xml_node> by_id_;
  std::map<pugi::xml_node, std::size_t> node_counts_;
};

}  // namespace

AssimpInput prepare_dae(std::string_view content, MeshFile& file) {
  const XmlFile xml(content);
  if (std::string_view(xml.root().name()) != "COLLADA") xml.fail(xml.root(), "this is not COLLADA");
  DaeChecker(xml, content.size(), file.model.report).check();

  const pugi::xml_node asset = xml.root().child("asset");
  // Some exporters write their locale's decimal comma.
  std::string metres = asset.child("unit").attribute("meter").as_string("1");
  std::ranges::replace(metres, ',', '.');
  file.unit = to_number<double>(trim(metres));
  if (!file.unit || !(*file.unit > 0 && std::isfinite(*file.unit))) {
    xml.fail(asset.child("unit"), "the unit must be a positive number of metres");
  }
  const std::string_view up = asset.child_value("up_axis");
  // Under X_UP the format has -Y to the right and Z towards the viewer.
  file.to_z_up = up == "X_UP" ? std::array<double, 4>{1, -1, 1, 1}
                              : z_up_rotation(up == "Z_UP" ? UpAxis::z : UpAxis::y);
  const std::string_view tool = asset.child("contributor").child_value("authoring_tool");
  // assimp fails on UTF-16, on a space before a colour, and on animations that nobody asked for.
  while (xml.root().remove_child("library_animations") ||
         xml.root().remove_child("library_animation_clips")) {
  }
  return {.content = xml.to_text(), .from_blender = tool.find("Blender") != std::string_view::npos};
}

}  // namespace oriel
