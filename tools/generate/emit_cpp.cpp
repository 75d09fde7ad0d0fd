#include <cctype>
#include <iomanip>
#include <set>
#include <sstream>

#include "tools/generate/model.hpp"

namespace oriel::generate {
namespace {

constexpr const char* kBanner = "// Generated from schemas/*.fbs by tools/generate.\n";

std::string enumerator(const std::string& choice) {
  return choice == "auto" ? "automatic" : choice;
}

std::string initializer(const FieldModel& field) {
  const std::string text = field.attribute("default");
  if (field.type.field_type == "text") return '"' + text + '"';
  return field.choices.empty() ? text : field.enum_name + "::" + enumerator(text);
}

/// Calls `visit` for the first field of each enum.
template <class Visit>
void for_each_enum(const Model& model, Visit visit) {
  std::set<std::string> seen;
  for (const RootModel& root : model) {
    for (const TableModel* table : root.tables()) {
      for (const FieldModel& field : table->fields) {
        if (!field.choices.empty() && seen.insert(field.enum_name).second) visit(field);
      }
    }
  }
}

void write_struct(std::ostream& out, const TableModel& table,
                  const std::vector<TableModel>& groups) {
  out << "\nstruct " << table.type_name << " {\n";
  for (const FieldModel& field : table.fields) {
    out << "  /// " << field.doc << "\n  " << field.type.cpp << field.enum_name << ' ' << field.name
        << '{' << initializer(field) << "};\n";
  }
  for (const TableModel& group : groups) {
    if (!group.field_doc.empty()) out << "  /// " << group.field_doc << '\n';
    out << "  " << group.type_name << ' ' << group.name << ";\n";
  }
  out << "\n  bool operator==(const " << table.type_name << "&) const = default;\n};\n";
}

void write_descriptor(std::ostream& out, const std::string& root, const TableModel& table,
                      const FieldModel& field) {
  const bool direction = field.attributes.contains("direction");
  const auto bound = [&](const char* key, const char* unbounded) {
    return field.attributes.contains(key) ? field.attribute(key) : direction ? unbounded : "0";
  };
  out << "    {.path = " << std::quoted(field.path);
  if (table.is_slot() && field.name == "image")
    out << ",\n     .alias = " << std::quoted(table.name);
  out << ",\n     .type = FieldType::" << field.type.field_type
      << ",\n     .doc = " << std::quoted(field.doc)
      << ",\n     .unit = " << std::quoted(field.attribute("unit"))
      << ",\n     .default_text = " << std::quoted(field.attribute("default"))
      << ",\n     .preset_text = {";
  for (const char* preset : kPresets) out << std::quoted(field.attribute(preset)) << ", ";
  out << "},\n     .min = " << bound("min", "-1e15") << ",\n     .max = " << bound("max", "1e15")
      << ",\n     .direction = " << std::boolalpha << direction
      << ",\n     .radiance = " << field.attributes.contains("radiance");
  if (!field.choices.empty()) out << ",\n     .choices = k" << field.enum_name << "Names";
  out << ",\n     .wire_group = " << table.offset << ",\n     .wire_field = " << field.offset
      << ",\n     .member = [](void* root) -> void* { return &static_cast<" << root << "*>(root)->"
      << field.path << "; }},\n";
}

}  // namespace

std::string cpp_header(const RootModel& root) {
  std::ostringstream out;
  out << kBanner << R"(#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <map>
#include <string>

#include "protocol/resources.hpp"

namespace oriel {

)";
  for_each_enum({root}, [&](const FieldModel& field) {
    out << "enum class " << field.enum_name << " : std::uint8_t { ";
    for (const std::string& choice : field.choices) out << enumerator(choice) << ", ";
    out << "};\n";
  });
  for (const TableModel& group : root.groups) {
    if (!group.is_slot() || &group == root.first_slot()) write_struct(out, group, {});
  }
  write_struct(out, root.root, root.groups);
  out << "\n}  // namespace oriel\n";
  return out.str();
}

std::string cpp_source(const Model& model) {
  std::ostringstream out;
  out << kBanner << "#include \"protocol/field_table.hpp\"\n";
  for (const RootModel& root : model) out << "#include \"schemas/" << root.stem << ".hpp\"\n";
  out << "\nnamespace oriel {\n\n";
  for_each_enum(model, [&](const FieldModel& field) {
    out << "constexpr std::string_view k" << field.enum_name << "Names[] = {";
    for (const std::string& choice : field.choices) out << std::quoted(choice) << ", ";
    out << "};\n";
  });
  for (const RootModel& root : model) {
    const std::string& type = root.root.type_name;
    out << "\nconstexpr Field k" << type << "Fields[] = {\n";
    for (const TableModel* table : root.tables()) {
      for (const FieldModel& field : table->fields) write_descriptor(out, type, *table, field);
    }
    std::string lower = type;
    lower[0] = static_cast<char>(std::tolower(lower[0]));
    const std::string noun = type == "Settings" ? "setting" : lower + " field";
    out << "};\n\nconst FieldTable& " << lower << "_fields() {\n"
        << "  static constexpr FieldTable table{" << std::quoted(noun) << ", k" << type
        << "Fields};\n  return table;\n}\n";
  }
  out << "\n}  // namespace oriel\n";
  return out.str();
}

}  // namespace oriel::generate
