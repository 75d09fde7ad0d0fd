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
  std::string text = field.attribute("default").empty() ? "none" : field.attribute("default");
  for (const std::string preset : kPresets) {
    if (field.attributes.contains(preset)) text += "; " + preset + ": " + field.attribute(preset);
  }
  return text;
}

std::string entry(const std::string& key, const std::string& type) {
  return "        \"" + key + "\": " + type + " | None,\n";
}

/// In the call form, since the keys of a class body cannot hold dots.
std::string typed_dict(const std::string& type, const std::string& entries) {
  return "\n" + type + "Fields = TypedDict(\n    \"" + type + "Fields\",\n    {\n" + entries +
         "    },\n    total=False,\n)\n";
}

void write_fields(std::ostream& out, const TableModel& table) {
  if (!table.doc.empty()) out << table.doc << "\n\n";
  out << "| Field | Values | Default | Meaning |\n|---|---|---|---|\n";
  for (const FieldModel& field : table.fields) {
    out << "| `" << (table.is_slot() ? "SLOT." + field.name : field.path) << "` | "
        << allowed_values(field) << " | " << defaults(field) << " | " << field.doc << " |\n";
  }
}

void write_slots(std::ostream& out, const RootModel& root) {
  out << "\n### Texture slots\n\nA texture that is given to a slot's own name is its `image`.\n\n"
      << "| Slot | What it reads |\n|---|---|\n";
  for (const TableModel& group : root.groups) {
    if (group.is_slot()) out << "| `" << group.name << "` | " << group.field_doc << " |\n";
  }
  out << '\n';
  write_fields(out, *root.first_slot());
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
    if (const TableModel* slot = root.first_slot()) {
      std::string entries;
      for (const FieldModel& field : slot->fields) entries += entry(field.name, python_type(field));
      out << typed_dict(slot->type_name, entries);
    }
    std::string entries;
    for (const TableModel* table : root.tables()) {
      if (table->is_slot()) {
        entries += entry(table->name, "Texture | TextureSlotFields");
        continue;
      }
      for (const FieldModel& field : table->fields)
        entries += entry(field.path, python_type(field));
    }
    out << typed_dict(root.root.type_name, entries);
  }
  return out.str();
}

std::string reference_page(const Model& model) {
  std::ostringstream out;
  out << R"(# Settings, materials, lights and styles

<!-- Generated from schemas/*.fbs. To update it: ninja -C build update-settings-page -->

A setting takes its value from the first of these that has one: the view or capture, the scene, the
preset, the default. Unsetting a field lets the next one show through. A value out of range is
refused. Colours are linear, and a range applies to each component.

On the command line a field is `PATH=VALUE`, such as `sun.direction=1,0,-1`. `PATH=null` unsets it;
so does `PATH=none`, unless `none` is one of its values.
)";
  for (const RootModel& root : model) {
    for (const TableModel* table : root.tables()) {
      if (table->is_slot()) continue;
      out << (table->name.empty() ? "\n## " + table->type_name : "\n### " + table->name) << "\n\n";
      write_fields(out, *table);
    }
    if (root.first_slot() != nullptr) write_slots(out, root);
  }
  return out.str();
}

}  // namespace oriel::generate
