#include <cctype>
#include <map>
#include <set>
#include <sstream>

#include "tools/generate/model.hpp"

namespace oriel::generate {
namespace {

std::string pascal_case(const std::string& name) {
  std::string text;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool first = i == 0 || name[i - 1] == '_';
    if (name[i] != '_') text += first ? static_cast<char>(std::toupper(name[i])) : name[i];
  }
  return text;
}

}  // namespace

std::string glsl_struct(const RootModel& root) {
  static const std::map<std::string_view, std::string_view> types{
      {"boolean", "bool"}, {"integer", "int"}, {"choice", "int"}, {"real", "float"},
      {"vec2", "vec2"},    {"vec3", "vec3"},   {"rgb", "vec3"},   {"rgba", "vec4"}};
  std::ostringstream constants;
  std::ostringstream members;
  std::set<std::string> enums;
  for (const TableModel* table : root.tables()) {
    for (const FieldModel& field : table->fields) {
      const auto type = types.find(field.type.field_type);
      if (type == types.end()) continue;
      members << "  " << type->second << ' ' << table->name << (table->name.empty() ? "" : "_")
              << field.name << ";\n";
      if (!enums.insert(field.enum_name).second) continue;
      for (int value = 0; const std::string& choice : field.choices) {
        constants << "const int k" << field.enum_name << pascal_case(choice) << " = " << value++
                  << ";\n";
      }
    }
  }
  return "// Generated from schemas/*.fbs by tools/generate.\n" + constants.str() + "\nstruct " +
         root.root.type_name + " {\n" + members.str() + "};\n";
}

}  // namespace oriel::generate
