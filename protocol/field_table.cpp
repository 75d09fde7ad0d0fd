#include "protocol/field_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "protocol/error.hpp"
#include "protocol/field_bytes.hpp"
#include "protocol/materials/povray_look.hpp"
#include "protocol/text.hpp"
#include "protocol/weather.hpp"
#include "protocol/weather_changes.hpp"
#include "schemas/light.hpp"
#include "schemas/material.hpp"
#include "schemas/settings.hpp"
#include "schemas/style.hpp"

namespace oriel {
namespace {

std::string expectation(const Field& field) {
  switch (field.type) {
    case FieldType::boolean:
      return "true or false";
    case FieldType::integer:
      return "a whole number";
    case FieldType::real:
      return "a number";
    case FieldType::rgba:
      return "3 or 4 numbers";
    case FieldType::texture:
      return "a texture";
    case FieldType::text:
    case FieldType::names:
      return "text";
    case FieldType::choice: {
      std::string names;
      for (const auto name : field.choices) names.append(names.empty() ? "" : ", ").append(name);
      return "one of " + names;
    }
    default:
      return fmt::format("{} numbers", component_count(field.type));
  }
}

[[noreturn]] void refuse(const Field& field, const Value& value) {
  const auto* text = value.get<std::string>();
  throw Error(ErrorCode::invalid_argument, std::string(field.path),
              fmt::format("expected {}, not {}{}", expectation(field),
                          text != nullptr ? in_quotes(*text) : printable(to_string(value)),
                          text != nullptr ? suggestion(*text, field.choices) : ""));
}

double checked_number(const Field& field, double number) {
  // The ends are rounded like the value, so that an end that was stored is still in range.
  const bool single = field.type != FieldType::vec3d && field.type != FieldType::integer;
  const auto stored = [&](double x) { return single ? double{static_cast<float>(x)} : x; };
  if (stored(number) >= stored(field.min) && stored(number) <= stored(field.max)) {
    return stored(number);
  }
  throw Error(
      ErrorCode::out_of_range, std::string(field.path),
      fmt::format("{} is outside {} to {}", to_string(Value(number)), field.min, field.max));
}

Value checked_vector(const Field& field, const Value& value) {
  const auto* given = value.get<Value::Numbers>();
  if (given == nullptr) refuse(field, value);
  Value::Numbers numbers = *given;
  if (field.type == FieldType::rgba && numbers.size() == 3) numbers.push_back(1);
  if (numbers.size() != component_count(field.type)) refuse(field, value);
  for (double& number : numbers) number = checked_number(field, number);
  const auto tiny = [](double number) { return std::abs(number) < 1e-15; };
  if (field.direction && std::all_of(numbers.begin(), numbers.end(), tiny)) {
    throw Error(ErrorCode::out_of_range, std::string(field.path), "a direction must not be zero");
  }
  return numbers;
}

/// One that is only a hash passes, and is checked again once it is whole.
Value checked_texture(const Field& field, const TexturePtr& texture) {
  if (!texture) return {};
  if (field.path.ends_with(".lut") &&
      (texture->width != texture->height * texture->height || texture->height == 1)) {
    throw Error(ErrorCode::invalid_argument, std::string(field.path),
                "expected a table from read_cube");
  }
  if (field.radiance ? texture->rgba.empty() : texture->radiance.empty()) return texture;
  throw Error(ErrorCode::invalid_argument, std::string(field.path),
              field.radiance ? "expected an image of radiance, not a material's texture"
                             : "expected a texture of eight bits a channel, not radiance");
}

void assign(const Field& field, const Value& value, void* root) {
  if (const auto* texture = value.get<TexturePtr>()) {
    *static_cast<TexturePtr*>(field.member(root)) = *texture;
  } else if (field.type == FieldType::text) {
    *static_cast<std::string*>(field.member(root)) = std::get<std::string>(value.data);
  } else {
    store_value(field, value, field.member(root));
  }
}

void assign(const FieldTable& table, const Patch& layer, void* root) {
  for (const auto& [path, value] : layer) {
    if (!value.is_set()) continue;
    const Field& field = table.at(path);
    if (field.type == FieldType::names) {
      static_cast<std::map<std::string, std::string>*>(field.member(root))
          ->emplace(path.substr(field.path.size() + 1), std::get<std::string>(value.data));
    } else {
      assign(field, value, root);
    }
  }
}

/// A factor that is 0 by default would hide its map, so a map makes the default 1.
Patch implied_factors(const Patch& layer) {
  static constexpr std::array kFactors{"metallic",   "emissive",      "transmission", "refraction",
                                       "clearcoat",  "sheen_color",   "anisotropy",   "iridescence",
                                       "subsurface", "transmittance", "backlight",    "rim"};
  Patch implied;
  for (const auto& [path, value] : layer) {
    if (value.get<TexturePtr>() == nullptr) continue;
    std::string factor = path.substr(0, path.find("_texture."));
    if (factor == "orm" || factor == "metallic_roughness") factor = "metallic";
    if (std::ranges::find(kFactors, factor) == kFactors.end()) continue;
    implied[factor] = material_fields().at(factor).type == FieldType::rgb ? Value(1, 1, 1) : 1;
  }
  // Then the map is added to the factor.
  const auto operation = layer.find("emission_operator");
  if (operation != layer.end() && operation->second == Value("add")) implied.erase("emissive");
  return implied;
}

std::array<Settings, 4> make_presets() {
  std::array<Settings, 4> presets;
  for (std::size_t i = 0; i < presets.size(); ++i) {
    for (const Field& field : settings_fields().fields) {
      const std::string_view text = field.preset_text[i];
      if (!text.empty()) assign(field, parse_value(field, text), &presets[i]);
    }
  }
  return presets;
}

}  // namespace

const Field* FieldTable::find(std::string_view path) const {
  const auto found = std::find_if(fields.begin(), fields.end(), [&](const Field& field) {
    if (field.type == FieldType::names) return path.substr(0, path.find('.')) == field.path;
    return field.path == path || (!path.empty() && field.alias == path);
  });
  return found == fields.end() ? nullptr : &*found;
}

const Field& FieldTable::at(std::string_view path) const {
  if (const Field* field = find(path)) return *field;
  std::vector<std::string_view> paths;
  for (const Field& field : fields) {
    paths.push_back(field.path);
    if (!field.alias.empty()) paths.push_back(field.alias);
  }
  throw Error(ErrorCode::unknown_name, printable(path),
              fmt::format("no such {}{}", noun, suggestion(path, paths)));
}

std::string_view to_string(FieldType type) {
  static constexpr std::array<std::string_view, 12> kNames{"bool", "int",     "float", "enum",
                                                           "vec2", "vec3",    "vec3d", "rgb",
                                                           "rgba", "texture", "text",  "names"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::size_t component_count(FieldType type) {
  if (type == FieldType::vec2) return 2;
  if (type == FieldType::rgba) return 4;
  return type == FieldType::vec3 || type == FieldType::vec3d || type == FieldType::rgb ? 3 : 0;
}

Value checked(const Field& field, const Value& value) {
  if (!value.is_set()) return value;
  const auto* number = value.get<double>();
  switch (field.type) {
    case FieldType::boolean:
      if (value.get<bool>() != nullptr) return value;
      if (number != nullptr && (*number == 0 || *number == 1)) return *number == 1;
      break;
    case FieldType::integer:
      if (number != nullptr && *number == std::trunc(*number))
        return checked_number(field, *number);
      break;
    case FieldType::real:
      if (number != nullptr) return checked_number(field, *number);
      break;
    case FieldType::choice:
      if (const auto* name = value.get<std::string>()) {
        if (std::count(field.choices.begin(), field.choices.end(), *name) != 0) return value;
      }
      break;
    case FieldType::texture:
      if (const auto* texture = value.get<TexturePtr>()) return checked_texture(field, *texture);
      break;
    case FieldType::text:
    case FieldType::names:
      if (const auto* text = value.get<std::string>()) {
        if (!text->empty() || field.type == FieldType::names) check_name(*text, field.path);
        if (field.path == kWeatherChangesPath) parse_weather_changes(*text);
        return value;
      }
      break;
    default:
      return checked_vector(field, value);
  }
  refuse(field, value);
}

Patch checked(const FieldTable& table, const Patch& patch) {
  Patch result;
  for (const auto& [path, value] : patch) {
    const Field& field = table.at(path);
    if (field.type == FieldType::names && path.size() > field.path.size()) {
      check_name(path.substr(field.path.size() + 1), field.path);
    } else if (field.type == FieldType::names && value.is_set()) {
      throw Error(ErrorCode::invalid_argument, path, "expected pairs of names");
    }
    if (!result.emplace(field.key(path), checked(field, value)).second) {
      throw Error(ErrorCode::invalid_argument, path, "is given twice");
    }
  }
  return result;
}

void apply_patch(Patch& layer, const Patch& patch) {
  for (const auto& [path, value] : patch) {
    if (value.is_set()) {
      layer.insert_or_assign(path, value);
    } else {
      layer.erase(path);
      // The pairs of a `names` field. In ASCII, '/' follows '.'.
      if (path.find('.') == std::string::npos) {
        layer.erase(layer.lower_bound(path + '.'), layer.lower_bound(path + '/'));
      }
    }
  }
}

Settings resolve_settings(const Patch& scene, const Patch& picture, double time) {
  static const std::array<Settings, 4> presets = make_presets();
  const auto over = [&](Settings settings) {
    assign(settings_fields(), scene, &settings);
    assign(settings_fields(), picture, &settings);
    return settings;
  };
  const Settings own = over({});
  Settings under = presets.at(static_cast<std::size_t>(own.preset));
  assign(settings_fields(), weather_at(own, time), &under);
  under.wetness.enabled |= own.rain.enabled;
  under.snow_cover.enabled |= own.snow.enabled;
  return over(std::move(under));
}

Material resolve_material(const Patch& layer) {
  Material material;
  assign(material_fields(), implied_factors(layer), &material);
  assign(material_fields(), layer, &material);
  if (has_povray_description(layer)) {
    if (material.povray.ior < 0 && material.povray.ior != -1) {
      throw Error(ErrorCode::out_of_range, "povray.ior", "must be -1, or 0 or more");
    }
    take_nearest_look(material);
    assign(material_fields(), layer, &material);
  }
  if (material.wind_tip < material.wind_root) {
    throw Error(ErrorCode::out_of_range, "wind_tip", "must not be below wind_root");
  }
  return material;
}

Light resolve_light(const Patch& layer) {
  Light light;
  assign(light_fields(), layer, &light);
  return light;
}

Style resolve_style(const Patch& layer) {
  Style style;
  assign(style_fields(), layer, &style);
  return style;
}

}  // namespace oriel
