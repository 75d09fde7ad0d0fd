#include <sstream>

#include "tools/generate/model.hpp"

namespace oriel::generate {
namespace {

std::string joined(const std::vector<std::string>& words, char quote) {
  std::string text;
  for (const std::string& word : words) {
    if (!text.empty()) text += ", ";
    text += quote + word + quote;
  }
  return text;
}

std::string python_type(const FieldModel& field) {
  if (field.choices.empty()) return std::string(field.type.python);
  return "Literal[" + joined(field.choices, '"') + "]";
}

std::string allowed_values(const FieldModel& field) {
  if (!field.choices.empty()) return joined(field.choices, '`');
  std::string text(field.type.manual);
  if (field.attributes.contains("direction")) return text + "; not zero";
  if (field.type.has_range) text += "; " + field.attribute("min") + " to " + field.attribute("max");
  if (field.attributes.contains("unit")) text += " " + field.attribute("unit");
  return text;
}

std::string defaults(const FieldModel& field) {
  std::string text = field.attributes.contains("default") ? field.attribute("default") : "none";
  for (const std::string preset : kPresets) {
    if (field.attributes.contains(preset)) text += "; " + preset + ": " + field.attribute(preset);
  }
  return text;
}

}  // namespace

std::string python_stub(const Model& model) {
  std::ostringstream out;
  out << R"(# Generated from schemas/*.fbs by tools/generate.
from typing import Literal, TypedDict

from numpy.typing import ArrayLike

from . import Texture
)";
  for (const RootModel& root : model) {
    // The call form, since the keys of a class body cannot hold dots.
    const std::string name = root.root.type_name + "Fields";
    out << '\n' << name << " = TypedDict(\n    \"" << name << "\",\n    {\n";
    for (const TableModel* table : root.tables()) {
      for (const FieldModel& field : table->fields) {
        out << "        \"" << field.path << "\": " << python_type(field) << " | None,\n";
      }
    }
    out << "    },\n    total=False,\n)\n";
  }
  return out.str();
}

std::string reference_page(const Model& model) {
  std::ostringstream out;
  out << R"(# Settings, materials and lights

<!-- Generated from schemas/*.fbs. To update it: ninja -C build update-settings-page -->

A setting takes its value from the first of these that has one: the view or capture, the scene, the
preset, the default. Unsetting a field lets the next one show through. A value out of range is
refused. Colours are linear, and a range applies to each component.

On the command line a field is `PATH=VALUE`, such as `sun.direction=1,0,-1`. `PATH=null` unsets it;
so does `PATH=none`, unless `none` is one of its values.
)";
  for (const RootModel& root : model) {
    for (const TableModel* table : root.tables()) {
      out << (table->name.empty() ? "\n## " + table->type_name : "\n### " + table->name) << "\n\n";
      if (!table->doc.empty()) out << table->doc << "\n\n";
      out << "| Field | Values | Default | Meaning |\n|---|---|---|---|\n";
      for (const FieldModel& field : table->fields) {
        out << "| `" << field.path << "` | " << allowed_values(field) << " | " << defaults(field)
            << " | " << field.doc << " |\n";
      }
    }
  }
  return out.str();
}

}  // namespace oriel::generate
