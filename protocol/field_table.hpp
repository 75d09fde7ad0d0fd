#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "protocol/value.hpp"

namespace oriel {

// Generated, in "schemas/settings.hpp" and its like.
struct Settings;
struct Material;
struct Light;
struct Style;

enum class FieldType : std::uint8_t {
  boolean,
  integer,
  real,
  choice,
  vec2,
  vec3,
  vec3d,
  rgb,
  rgba,
  texture,
  text,
  /// Pairs of names. In a patch each is an entry of its own, "PATH.FIRST", whose value is the
  /// second. Unsetting "PATH" removes them all.
  names,
};

/// Describes one field of a schema. The generator writes these.
struct Field {
  std::string_view path;
  /// For a texture slot's image: the slot's own name, which stands for it.
  std::string_view alias;
  FieldType type = FieldType::real;
  std::string_view doc;
  std::string_view unit;
  /// As `parse_value` reads it; empty for a texture.
  std::string_view default_text;
  /// The default under fast, balanced, high and ultra; empty where it is `default_text`.
  std::array<std::string_view, 4> preset_text;
  /// Of a number, or of each component. Both ends are allowed.
  double min = 0;
  double max = 0;
  /// The vector must not be zero.
  bool direction = false;
  /// The texture must hold radiance, where others must hold bytes.
  bool radiance = false;
  /// A choice's names, in the order of its enum.
  std::span<const std::string_view> choices;
  /// Vtable offsets on the wire: of the group's table in the root (0 if it has no group), and of
  /// the field in its table.
  std::uint16_t wire_group = 0;
  std::uint16_t wire_field = 0;
  /// The field's member in a plain struct of its table.
  void* (*member)(void* root) = nullptr;

  /// What a checked patch calls the entry that was given as `given`.
  std::string_view key(std::string_view given) const {
    return type == FieldType::names ? given : path;
  }
};

/// All fields of the settings, a material, a light or a style, in the schema's order.
struct FieldTable {
  /// "setting", "material field" and so on.
  std::string_view noun;
  std::span<const Field> fields;

  /// Null for an unknown path.
  const Field* find(std::string_view path) const;
  /// Throws `unknown_name`, with the nearest valid path.
  const Field& at(std::string_view path) const;
};

const FieldTable& settings_fields();
const FieldTable& material_fields();
const FieldTable& light_fields();
const FieldTable& style_fields();

/// "bool", "int", "float", "enum", "vec2", "vec3", "vec3d", "rgb", "rgba", "texture", "text" or
/// "names".
std::string_view to_string(FieldType type);

/// Numbers in a value of a vector type; 0 for the other types.
std::size_t component_count(FieldType type);

/// The value as the field stores it: rounded to its precision, with alpha 1 added to RGB. Throws,
/// with the field's path, for a wrong type or a value out of range.
Value checked(const Field& field, const Value& value);

/// The same for every entry, with aliases spelt out. The result is what the functions below take.
Patch checked(const FieldTable& table, const Patch& patch);

/// Reads and checks "true", "0.5", "1,0,-1" or "high". "", "null" and "none" unset, except that
/// "none" is a value where it is one of the choices.
Value parse_value(const Field& field, std::string_view text);

/// Reads and checks "PATH=VALUE".
std::pair<std::string, Value> parse_assignment(const FieldTable& table, std::string_view text);

/// The inverse of `parse_value`. A texture gives its hash.
std::string to_string(const Value& value);

/// Sets and unsets the fields of a sparse layer, which then holds no unset value.
void apply_patch(Patch& layer, const Patch& patch);

/// The defaults, under the preset, under the weather at that simulation time, under the scene's
/// layer, under a view's or a capture's. Both layers must be `checked`.
Settings resolve_settings(const Patch& scene, const Patch& picture = {}, double time = 0);
Material resolve_material(const Patch& layer);
Light resolve_light(const Patch& layer);
Style resolve_style(const Patch& layer);

}  // namespace oriel
