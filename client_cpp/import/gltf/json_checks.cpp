#include "client_cpp/import/gltf/json_checks.hpp"

#include <fmt/core.h>

#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>

#include "client_cpp/import/gltf/document.hpp"
#include "protocol/checks.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

using nlohmann::json;

constexpr std::size_t kMaxNesting = 64;

enum class Kind : std::uint8_t { index, integer, size, number, numbers, text, flag, object };

struct Rule {
  /// Keys between slashes. "*" is each item of a list, "?" each member of an object, "a|b" either
  /// key, and "a!" a key that must be there.
  std::string_view pattern;
  Kind kind;
  /// For an index, the list that it refers to.
  const char* list = nullptr;
  /// For numbers, how many.
  std::size_t count = 0;
};

constexpr auto kRules = std::to_array<Rule>({
    {"accessors/*/bufferView", Kind::index, "bufferViews"},
    {"accessors/*/byteOffset|count!", Kind::size},
    {"accessors/*/componentType!", Kind::integer},
    {"accessors/*/type!", Kind::text},
    {"accessors/*/normalized", Kind::flag},
    {"accessors/*/sparse/count!", Kind::integer},
    {"accessors/*/sparse/indices!|values!/bufferView!", Kind::index, "bufferViews"},
    {"accessors/*/sparse/indices|values/byteOffset|componentType", Kind::integer},
    {"buffers/*/byteLength!", Kind::size},
    {"buffers|images/*/uri", Kind::text},
    {"bufferViews/*/buffer!", Kind::index, "buffers"},
    {"bufferViews/*/byteOffset|byteLength!|byteStride", Kind::size},
    {"cameras/*/perspective|orthographic/aspectRatio|yfov|ymag|znear|zfar", Kind::number},
    {"extensions/KHR_lights_punctual/lights/*/color", Kind::numbers, nullptr, 3},
    {"extensions/KHR_lights_punctual/lights/*/intensity|range", Kind::number},
    {"extensions/KHR_lights_punctual/lights/*/spot/innerConeAngle|outerConeAngle", Kind::number},
    {"images/*/bufferView", Kind::index, "bufferViews"},
    {"materials/*/alphaCutoff", Kind::number},
    {"materials/*/alphaMode", Kind::text},
    {"materials/*/doubleSided", Kind::flag},
    {"materials/*/emissiveFactor", Kind::numbers, nullptr, 3},
    {"materials/*/emissiveTexture|normalTexture|occlusionTexture/index!", Kind::index, "textures"},
    {"materials/*/emissiveTexture|normalTexture|occlusionTexture/texCoord", Kind::integer},
    {"materials/*/normalTexture|occlusionTexture/scale|strength", Kind::number},
    {"materials/*/pbrMetallicRoughness/baseColorFactor", Kind::numbers, nullptr, 4},
    {"materials/*/pbrMetallicRoughness/metallicFactor|roughnessFactor", Kind::number},
    {"materials/*/pbrMetallicRoughness/baseColorTexture|metallicRoughnessTexture/index!",
     Kind::index, "textures"},
    {"materials/*/pbrMetallicRoughness/baseColorTexture|metallicRoughnessTexture/texCoord",
     Kind::integer},
    {"meshes/*/primitives!/*/attributes!/?", Kind::index, "accessors"},
    {"meshes/*/primitives/*/extensions/?", Kind::object},
    {"meshes/*/primitives/*/indices", Kind::index, "accessors"},
    {"meshes/*/primitives/*/material", Kind::index, "materials"},
    {"meshes/*/primitives/*/mode", Kind::integer},
    {"meshes/*/primitives/*/targets/*/?", Kind::index, "accessors"},
    {"meshes|nodes/*/weights/*", Kind::number},
    {"nodes/*/camera", Kind::index, "cameras"},
    {"nodes/*/children/*", Kind::index, "nodes"},
    {"nodes/*/matrix", Kind::numbers, nullptr, 16},
    {"nodes/*/mesh", Kind::index, "meshes"},
    {"nodes/*/rotation", Kind::numbers, nullptr, 4},
    {"nodes/*/scale|translation", Kind::numbers, nullptr, 3},
    {"nodes/*/skin", Kind::index, "skins"},
    {"samplers/*/magFilter|wrapS|wrapT", Kind::integer},
    {"scene", Kind::index, "scenes"},
    {"scenes/*/nodes/*", Kind::index, "nodes"},
    {"skins/*/inverseBindMatrices", Kind::index, "accessors"},
    {"skins/*/joints!/*", Kind::index, "nodes"},
    {"textures/*/sampler", Kind::index, "samplers"},
    {"textures/*/source", Kind::index, "images"},
    {"bufferViews|materials|nodes|textures/*/extensions/?", Kind::object},
});

/// Removes and gives the text up to `separator`.
std::string_view next_part(std::string_view& text, char separator) {
  const std::string_view part = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), part.size() + 1));
  return part;
}

class RuleCheck {
 public:
  RuleCheck(const json& root, const Rule& rule) : rule_(rule) {
    if (rule.list != nullptr && root.contains(rule.list)) list_size_ = root.at(rule.list).size();
    walk(root, rule.pattern);
  }

 private:
  void expect(bool good, const json& value, std::string_view expected) const {
    if (good) return;
    const std::string text = value.dump(-1, ' ', false, json::error_handler_t::replace);
    damaged(place_, fmt::format("is {}; expected {}", printable(text, 60), expected));
  }

  void check(const json& value) const {
    const auto below = [&](double end) {
      return value.is_number_unsigned() && value.get<double>() < end;
    };
    switch (rule_.kind) {
      case Kind::index:
        if (below(static_cast<double>(list_size_))) return;
        return expect(false, value, fmt::format("an index into the {} {}", list_size_, rule_.list));
      case Kind::integer:
        return expect(below(INT_MAX), value, "a whole number from 0 to 2^31");
      case Kind::size:
        return expect(below(0x1p40), value, "a whole number from 0 to 2^40");
      case Kind::number:
        return expect(value.is_number(), value, "a number");
      case Kind::numbers:
        return expect(value.is_array() && value.size() == rule_.count &&
                          std::ranges::all_of(value, &json::is_number),
                      value, fmt::format("{} numbers", rule_.count));
      case Kind::text:
        return expect(value.is_string(), value, "a string");
      case Kind::flag:
        return expect(value.is_boolean(), value, "true or false");
      case Kind::object:
        return expect(value.is_object(), value, "an object");
    }
  }

  void enter(const json& value, const std::string& step, std::string_view pattern) {
    const std::size_t length = place_.size();
    place_ += step;
    walk(value, pattern);
    place_.resize(length);
  }

  void walk(const json& value, std::string_view pattern) {
    if (pattern.empty()) return check(value);
    std::string_view keys = next_part(pattern, '/');
    if (keys == "*") {
      expect(value.is_array(), value, "a list");
      for (std::size_t i = 0; i < value.size(); ++i) enter(value[i], place_of("", i), pattern);
      return;
    }
    expect(value.is_object(), value, "an object");
    if (keys == "?") {
      for (const auto& member : value.items()) {
        enter(member.value(), fmt::format(".{}", printable(member.key())), pattern);
      }
      return;
    }
    while (!keys.empty()) {
      std::string key(next_part(keys, '|'));
      const bool required = key.ends_with('!');
      if (required) key.pop_back();
      if (const auto member = value.find(key); member != value.end()) {
        enter(*member, fmt::format("{}{}", place_.empty() ? "" : ".", key), pattern);
      } else if (required) {
        damaged(place_, "has no " + key);
      }
    }
  }

  const Rule& rule_;
  std::size_t list_size_ = 0;
  std::string place_;
};

void tidy(json& value, std::size_t depth, bool in_extension) {
  check_limit(depth, kMaxNesting, "levels of JSON", "");
  if (value.is_object()) {
    // The one kind of extras that is read is laid out as an extension would be.
    const json::json_pointer foliage("/extras/rayrai/foliage");
    if (value.contains(foliage) && value.at(foliage).is_object() &&
        value.value("extensions", json::object()).is_object()) {
      json moved = std::move(value.at(foliage));
      value["extensions"][kFoliageExtras] = std::move(moved);
    }
    value.erase("extras");
    for (auto& [key, member] : value.get_ref<json::object_t&>()) {
      tidy(member, depth + 1, in_extension || key == "extensions");
    }
  } else if (value.is_array()) {
    for (json& item : value) tidy(item, depth + 1, in_extension);
  } else if (value.is_number()) {
    const auto number = value.get<double>();
    if (in_extension) {
      value = number;
    } else if (number >= 0 && number < 0x1p53 && number == std::trunc(number)) {
      value = static_cast<std::uint64_t>(number);
    }
  }
}

}  // namespace

void tidy_json(json& root) { tidy(root, 0, false); }

void check_extension_lists(const json& root) {
  const RuleCheck check(root, {"extensionsUsed|extensionsRequired/*", Kind::text});
}

void check_json(const json& root) {
  for (const Rule& rule : kRules) const RuleCheck check(root, rule);
}

}  // namespace oriel::gltf
