// Values as people type and read them.

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "protocol/address.hpp"
#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/parsing.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

/// Numbers between commas, with or without brackets around them.
std::optional<Value::Numbers> parse_numbers(std::string_view text) {
  Value::Numbers numbers;
  text = trim(text, "()[] ");
  while (true) {
    const std::size_t comma = text.find(',');
    std::string_view item = trim(text.substr(0, comma));
    if (item.starts_with('+')) item.remove_prefix(1);
    const auto number = parse_number<double>(item);
    if (!number) return std::nullopt;
    numbers.push_back(*number);
    if (comma == std::string_view::npos) return numbers;
    text.remove_prefix(comma + 1);
  }
}

/// With no more digits than it takes to read back the same float32, if it is one.
std::string number_text(double number) {
  const auto single = static_cast<float>(number);
  return single == number ? fmt::format("{}", single) : fmt::format("{}", number);
}

}  // namespace

Value parse_value(const Field& field, std::string_view text) {
  text = trim(text);
  const std::string word = case_folded(text);
  if (std::count(field.choices.begin(), field.choices.end(), word) != 0) return word;
  if (word.empty() || word == "none" || word == "null") return {};
  if (field.type == FieldType::text) return checked(field, std::string(text));
  if (field.type == FieldType::boolean) {
    if (word == "true" || word == "on" || word == "yes") return true;
    if (word == "false" || word == "off" || word == "no") return false;
  }
  const auto numbers = parse_numbers(text);
  if (!numbers) return checked(field, std::string(text));
  if (numbers->size() == 1) return checked(field, numbers->front());
  return checked(field, *numbers);
}

std::pair<std::string, Value> parse_assignment(const FieldTable& table, std::string_view text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) {
    throw Error(ErrorCode::invalid_argument, "",
                "expected PATH=VALUE with no spaces, as in preset=high, not " + in_quotes(text));
  }
  const Field& field = table.at(trim(text.substr(0, equals)));
  return {std::string(field.path), parse_value(field, text.substr(equals + 1))};
}

std::string to_string(const Value& value) {
  if (const auto* flag = value.get<bool>()) return *flag ? "true" : "false";
  if (const auto* number = value.get<double>()) return number_text(*number);
  if (const auto* name = value.get<std::string>()) return *name;
  if (const auto* texture = value.get<TexturePtr>()) {
    return *texture ? to_hex((*texture)->hash) : "null";
  }
  const auto* numbers = value.get<Value::Numbers>();
  if (numbers == nullptr) return "null";
  std::string text;
  for (const double number : *numbers) {
    text.append(text.empty() ? "" : ",").append(number_text(number));
  }
  return text;
}

}  // namespace oriel
