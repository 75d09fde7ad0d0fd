#include "client_cpp/import/povray_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "client_cpp/import/files.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "client_cpp/import/xml_file.hpp"
#include "protocol/field_table.hpp"
#include "protocol/text.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

constexpr std::string_view kMaterialElement = "materialRaytrace";
constexpr float kSampleRadius = 0.5F;
constexpr double kSampleSpacing = 1.25;

struct MaterialPart {
  const char* element;
  std::vector<std::string_view> attributes;
};

const std::array<MaterialPart, 3> kMaterialParts{{
    {"colorFilter", {"r", "g", "b", "filter"}},
    {"finish",
     {"ambient", "diffuse", "brilliance", "phong", "specular", "roughness", "metallic",
      "reflection"}},
    {"interior", {"ior", "caustics", "fade_distance", "fade_power"}},
}};

/// Without a namespace's prefix.
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

class RaytraceReader {
 public:
  /// `source` starts each warning.
  RaytraceReader(const XmlFile& file, std::string source, ImportReport& report)
      : file_(file), source_(std::move(source)), report_(report) {}

  ModelMaterial read(pugi::xml_node element) {
    // The filter's default is spelt out, so that an empty element is a description too.
    Patch patch{{"povray.filter", PovRayMaterial().filter}};
    std::set<std::string_view> seen;
    for (const pugi::xml_node child : element.children()) {
      if (child.type() != pugi::node_element) continue;
      const std::string_view name = local_name(child.name());
      const auto* part = std::ranges::find_if(
          kMaterialParts, [&](const MaterialPart& known) { return name == known.element; });
      if (part == kMaterialParts.end()) {
        warn(child, fmt::format("<{}> is not part of a material", printable(name)));
      } else if (!seen.insert(name).second) {
        file_.fail(child, fmt::format("the material has a second <{}>", name));
      } else {
        read_part(child, *part, patch);
      }
    }
    for (const MaterialPart& part : kMaterialParts) {
      if (seen.contains(part.element)) continue;
      warn(element, fmt::format("the material has no <{}>, so its defaults apply", part.element));
    }
    try {
      resolve_material(patch);
    } catch (const Error& error) {
      file_.fail(element.child("interior"), error.what());
    }
    return {std::string(trim(element.attribute("id").value())), patch};
  }

 private:
  void warn(pugi::xml_node element, std::string_view text) {
    report_.warnings.push_back(source_ + file_.at(element, text));
  }

  double number(pugi::xml_node element, pugi::xml_attribute attribute) const {
    std::string word(trim(attribute.value()));
    const bool is_switch = std::string_view(attribute.name()) == "metallic";
    std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
    if (is_switch && (word == "true" || word == "false")) return word == "true" ? 1 : 0;
    const std::optional<double> value = to_number<double>(word);
    if (value && std::isfinite(*value) && (!is_switch || *value == 0 || *value == 1)) return *value;
    file_.fail(element, fmt::format("{} of <{}> must be {}, but is {}", attribute.name(),
                                    printable(element.name()),
                                    is_switch ? "true or false" : "a number such as 0.5",
                                    in_quotes(attribute.value())));
  }

  void read_part(pugi::xml_node element, const MaterialPart& part, Patch& patch) {
    Value::Numbers color(3);
    std::set<std::string_view> seen;
    for (const pugi::xml_attribute attribute : element.attributes()) {
      const std::string_view name = attribute.name();
      if (std::ranges::find(part.attributes, name) == part.attributes.end()) {
        warn(element, fmt::format("<{}> has no attribute {}{}", part.element, in_quotes(name),
                                  suggestion(name, part.attributes)));
        continue;
      }
      if (!seen.insert(name).second) file_.fail(element, fmt::format("{} is given twice", name));
      const double value = number(element, attribute);
      const bool is_component = name.size() == 1;
      if (is_component) color.at(std::string_view("rgb").find(name)) = value;
      const Field& field =
          material_fields().at(fmt::format("povray.{}", is_component ? "color" : name));
      try {
        patch[std::string(field.path)] = checked(field, is_component ? Value(color) : Value(value));
      } catch (const Error& error) {
        throw Error(
            error.code(), "",
            file_.at(element, fmt::format("{} of <{}>: {}", name, part.element, error.what())));
      }
    }
  }

  const XmlFile& file_;
  std::string source_;
  ImportReport& report_;
};

/// The ids that <use xlink:href="file.xml:#id"/> asks of each other file.
std::map<std::string, std::set<std::string>> reused_ids(const XmlFile& file) {
  std::map<std::string, std::set<std::string>> ids;
  for (const pugi::xml_node element : file.elements()) {
    if (local_name(element.name()) != "use") continue;
    const std::string_view link = trim(element.attribute("xlink:href").value());
    const std::size_t hash = link.rfind('#');
    if (hash == link.npos) continue;
    std::string_view name = link.substr(0, hash);
    if (name.ends_with(':')) name.remove_suffix(1);
    if (!name.empty()) ids[std::string(name)].emplace(link.substr(hash + 1));
  }
  return ids;
}

void add_reused(Model& model, const XmlFile& file, const std::filesystem::path& path) {
  for (const auto& [name, ids] : reused_ids(file)) {
    const std::filesystem::path other_path = path.parent_path() / name;
    std::error_code missing;
    if (std::filesystem::equivalent(other_path, path, missing)) continue;
    if (!std::filesystem::is_regular_file(other_path, missing)) {
      model.report.missing.push_back(printable(name));
      model.report.warnings.push_back(
          fmt::format("{} is not beside it, so what it uses of that is left out", in_quotes(name)));
      continue;
    }
    try {
      const XmlFile other(as_text(read_file(other_path)));
      RaytraceReader reader(other, printable(name) + ": ", model.report);
      for (const pugi::xml_node element : other.elements()) {
        if (local_name(element.name()) == kMaterialElement &&
            ids.contains(element.attribute("id").value())) {
          model.materials.push_back(reader.read(element));
        }
      }
    } catch (const Error& error) {
      throw Error(error.code(), printable(name), error.what());
    }
  }
}

/// For the other kinds of XML file that people have at hand, by their root element.
std::string_view hint_for(std::string_view root) {
  if (root == "robot") return "; the name of a URDF must end in .urdf";
  if (root == "mujoco") return "; show a MuJoCo model from Python, with oriel.mujoco.Mirror(model)";
  return "";
}

}  // namespace

Model import_povray_materials(const std::filesystem::path& path, const ImportOptions& options) {
  if (options.up) throw Error(ErrorCode::invalid_argument, "up", "materials have no up axis");
  const XmlFile file(as_text(read_file(path)));
  Model model;
  RaytraceReader reader(file, "", model.report);
  for (const pugi::xml_node element : file.elements()) {
    if (local_name(element.name()) == kMaterialElement)
      model.materials.push_back(reader.read(element));
  }
  add_reused(model, file, path);
  if (model.materials.empty()) {
    throw_malformed(fmt::format("has no <{}> element, which is what Oriel reads of XML files{}",
                                kMaterialElement, hint_for(file.root().name())));
  }

  const double unit = options.unit.value_or(1);
  const double middle = static_cast<double>(model.materials.size() - 1) / 2;
  for (std::size_t i = 0; i < model.materials.size(); ++i) {
    Patch& patch = model.materials[i].patch;
    if (const auto fade = patch.find("povray.fade_distance"); fade != patch.end()) {
      fade->second = unit * *fade->second.get<double>();
    }
    model.nodes.push_back(
        {.name = model.materials[i].name,
         .position = {(static_cast<double>(i) - middle) * kSampleSpacing * unit, 0,
                      kSampleRadius * unit},
         .scale = {unit, unit, unit},
         .geometry = {ShapeKind::ellipsoid, {kSampleRadius, kSampleRadius, kSampleRadius}},
         .material = i});
  }
  return model;
}

}  // namespace oriel
