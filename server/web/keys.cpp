#include "server/web/keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace oriel::server::web {
namespace {

double whole_number(const Json& json, double low, double high) {
  const double number = json.number();
  if (number >= low && number <= high && std::trunc(number) == number) return number;
  json.fail(fmt::format("expected a whole number from {:.0f} to {:.0f}", low, high),
            ErrorCode::out_of_range);
}

const Json::List& list_of(const Json& json, std::size_t size) {
  if (json.list().size() != size) json.fail(fmt::format("expected {} numbers", size));
  return json.list();
}

Value value_of(const Json& json) {
  if (const auto* flag = json.get<bool>()) return *flag;
  if (const auto* number = json.get<double>()) return *number;
  if (const auto* text = json.get<std::string>()) return *text;
  if (json.get<std::monostate>() != nullptr) return {};
  Value::Numbers numbers;
  for (const Json& item : json.list()) numbers.push_back(item.number());
  return numbers;
}

Json value_json(const Field& field, const Value& value) {
  // A float32 is shown as it was typed: 0.35, not 0.3499999940395355.
  const auto shortest = [&](double number) {
    if (field.type == FieldType::vec3d || field.type == FieldType::integer) return to_json(number);
    return to_json(std::strtod(fmt::to_string(static_cast<float>(number)).c_str(), nullptr));
  };
  if (const auto* flag = value.get<bool>()) return to_json(*flag);
  if (const auto* number = value.get<double>()) return shortest(*number);
  if (const auto* text = value.get<std::string>()) return to_json(*text);
  if (const auto* texture = value.get<TexturePtr>()) {
    return json_object({{"width", (*texture)->width}, {"height", (*texture)->height}});
  }
  Json::List list;
  for (const double number : std::get<Value::Numbers>(value.data)) list.push_back(shortest(number));
  return {std::move(list)};
}

}  // namespace

void read(const Json& json, bool& value) { value = json.boolean(); }
void read(const Json& json, double& value) { value = json.number(); }
void read(const Json& json, std::string& value) { value = json.string(); }

void read(const Json& json, std::uint32_t& value) {
  value = static_cast<std::uint32_t>(whole_number(json, 0, UINT32_MAX));
}

void read(const Json& json, std::uint64_t& value) {
  value = static_cast<std::uint64_t>(whole_number(json, 0, 0x1p53));
}

void read(const Json& json, std::vector<std::string>& value) {
  value.clear();
  for (const Json& item : json.list()) value.push_back(item.string());
}

void read(const Json& json, std::array<std::uint8_t, 32>& value) {
  std::ranges::transform(list_of(json, value.size()), value.begin(), [](const Json& item) {
    return static_cast<std::uint8_t>(whole_number(item, 0, UINT8_MAX));
  });
}

void read(const Json& json, Point& value) {
  std::ranges::transform(list_of(json, 3), value.begin(), &Json::number);
}

void read(const Json& json, ImageSize& value) {
  std::ranges::transform(list_of(json, 2), value.begin(), [](const Json& side) {
    return static_cast<std::uint32_t>(whole_number(side, 1, UINT32_MAX));
  });
}

void read(const Json& json, LayerFilter& value) {
  const Keys keys(json, {"only", "names"});
  value = {keys.get("only", false), keys.get<std::vector<std::string>>("names")};
}

void read(const Json& json, Patch& value) {
  value.clear();
  for (const auto& [path, given] : json.object()) value.emplace(path, value_of(given));
}

Keys::Keys(const Json& object, std::vector<std::string_view> allowed) : object_(object) {
  allowed.insert(allowed.end(), {"type", "request"});
  object.allow_only(allowed);
}

Json json_of(const FieldTable& table, const Patch& layer) {
  Json values = json_object();
  for (const auto& [path, value] : layer) {
    add_members(values, {{path, value_json(table.at(path), value)}});
  }
  return values;
}

}  // namespace oriel::server::web
