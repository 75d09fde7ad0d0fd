#include "protocol/recording/stored_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/error.hpp"

namespace oriel::recording {
namespace {

flatbuffers::Offset<stored::Field> write_field(UnitWriter& unit, const std::string& path,
                                               const Value& value, const Refer& refer) {
  const auto optional = []<class T>(const T* given) -> flatbuffers::Optional<T> {
    if (given == nullptr) return flatbuffers::nullopt;
    return *given;
  };
  const auto* numbers = value.get<Value::Numbers>();
  const auto* text = value.get<std::string>();
  const auto* texture = value.get<TexturePtr>();
  const stored::Reference reference = texture != nullptr ? refer(*texture) : stored::Reference();
  // Named, so that the bytes do not depend on the order in which a compiler takes arguments.
  const auto stored_path = unit.CreateString(path);
  return stored::CreateField(
      unit, stored_path, optional(value.get<bool>()), optional(value.get<double>()),
      numbers != nullptr ? unit.CreateVector(*numbers) : 0,
      text != nullptr ? unit.CreateString(*text) : 0, texture != nullptr ? &reference : nullptr);
}

Value read_value(UnitReader& unit, const stored::Field& field, const Resolve& resolve) {
  if (field.flag().has_value()) return field.flag().value();
  if (field.number().has_value()) return field.number().value();
  if (field.numbers() != nullptr) return unit.copy<double>(field.numbers());
  if (field.text() != nullptr) return unit.text(field.text());
  const auto resource = field.texture() != nullptr ? resolve(*field.texture()) : std::nullopt;
  if (!resource) return {};
  require(std::holds_alternative<TexturePtr>(*resource), "a field's texture is a mesh");
  return std::get<TexturePtr>(*resource);
}

/// What a preset means is for the release that draws: it changes quality only.
Patch plain_defaults(const FieldTable& table) {
  Patch defaults;
  for (const Field& field : table.fields) {
    if (!std::ranges::all_of(field.preset_text, &std::string_view::empty)) continue;
    if (field.default_text.empty()) continue;
    defaults.emplace(field.path, parse_value(field, field.default_text));
  }
  return defaults;
}

}  // namespace

flatbuffers::Offset<Tables<stored::Field>> write_fields(UnitWriter& unit, const Patch& layer,
                                                        const Refer& refer) {
  std::vector<flatbuffers::Offset<stored::Field>> fields;
  for (const auto& [path, value] : layer) fields.push_back(write_field(unit, path, value, refer));
  return unit.list(fields);
}

Patch read_fields(UnitReader& unit, const FieldTable& table, const Tables<stored::Field>* fields,
                  const Resolve& resolve, const Warn& warn) {
  Patch layer;
  unit.each(fields, [&](const stored::Field& field) {
    const Patch given{{unit.text(field.path()), read_value(unit, field, resolve)}};
    try {
      apply_patch(layer, checked(table, given));
    } catch (const Error& error) {
      warn(fmt::format("a {} is left out, since this release cannot take it: {}", table.noun,
                       error.what()));
    }
  });
  return layer;
}

Bytes write_defaults() {
  UnitWriter unit;
  const auto of = [&](const FieldTable& table) {
    return write_fields(unit, plain_defaults(table), {});
  };
  const std::array tables{of(settings_fields()), of(material_fields()), of(light_fields()),
                          of(style_fields())};
  return unit.finish(stored::CreateDefaults(unit, unit.CreateString(ORIEL_VERSION), tables[0],
                                            tables[1], tables[2], tables[3]));
}

FormerDefaults read_defaults(const Bytes& bytes) {
  static const Bytes own = write_defaults();
  if (std::ranges::equal(bytes, own)) return {};
  UnitReader unit(bytes);
  const auto& defaults = unit.root<stored::Defaults>();
  const auto changed = [&](const FieldTable& table, const Tables<stored::Field>* fields) {
    const Patch now = plain_defaults(table);
    Patch then = read_fields(
        unit, table, fields, [](const stored::Reference&) { return std::optional<Resource>(); },
        [](const std::string& /*about_a_field_that_nobody_set*/) {});
    std::erase_if(then, [&](const auto& entry) {
      const auto found = now.find(entry.first);
      return found == now.end() || found->second == entry.second;
    });
    return then;
  };
  return {.settings = changed(settings_fields(), defaults.settings()),
          .material = changed(material_fields(), defaults.material()),
          .light = changed(light_fields(), defaults.light()),
          .style = changed(style_fields(), defaults.style())};
}

}  // namespace oriel::recording
