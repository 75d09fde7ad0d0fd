#include "protocol/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>

#include "protocol/json_writer.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

constexpr std::size_t kMaxDepth = 32;

/// The parser tells no positions, so this counts the characters that it has taken.
struct CountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  std::size_t* taken;

  reference operator*() const { return *at; }
  CountingIterator& operator++() {
    ++at;
    ++*taken;
    return *this;
  }
  bool operator==(const CountingIterator& other) const { return at == other.at; }
};

/// Receives the parser's events.
class Builder {
 public:
  explicit Builder(std::string_view text) : text_(text) {}

  Json parse() {
    nlohmann::json::sax_parse(CountingIterator{text_.data(), &taken_},
                              CountingIterator{text_.data() + text_.size(), &taken_}, this,
                              nlohmann::json::input_format_t::json, true, true);
    return std::move(root_);
  }

  bool null() { return add({}); }
  bool boolean(bool value) { return add({value}); }
  bool number_integer(std::int64_t value) { return add_number(static_cast<double>(value)); }
  bool number_unsigned(std::uint64_t value) { return add_number(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*text*/) { return add_number(value); }
  bool string(std::string& value) { return add({std::move(value)}); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open({Json::Object()}); }
  bool start_array(std::size_t /*size*/) { return open({Json::List()}); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    const Json place{.offset = token_start()};
    if (!open_.back().keys.insert(name).second) place.fail(in_quotes(name) + " is given twice");
    std::get<Json::Object>(open_.back().value->data).push_back({std::move(name), place});
    return true;
  }

  static bool parse_error(std::size_t position, const std::string& /*token*/,
                          const nlohmann::json::exception& error) {
    // Drops "[json.exception...] parse error at line 1, column 2: ".
    std::string_view reason = error.what();
    const std::size_t colon = reason.find(": ");
    reason.remove_prefix((colon != std::string_view::npos ? colon : reason.find("] ")) + 2);
    throw JsonError(ErrorCode::malformed, std::max<std::size_t>(position, 1) - 1,
                    printable(reason, 240));
  }

 private:
  struct Open {
    Json* value;
    std::set<std::string> keys;
  };

  /// Of the token that was just read: past the separators and comments after the one before.
  std::size_t token_start() {
    std::size_t at = std::exchange(last_end_, taken_);
    while (true) {
      at = std::min(text_.find_first_not_of(" \t\r\n,:", at), text_.size());
      const std::string_view rest = text_.substr(at);
      if (!rest.starts_with('/')) return at;
      const std::string_view end = rest.starts_with("//") ? "\n" : "*/";
      at += std::min(rest.find(end, 2), rest.size()) + end.size();
    }
  }

  Json& place(Json value) {
    value.offset = token_start();
    if (open_.empty()) return root_ = std::move(value);
    auto& parent = open_.back().value->data;
    if (auto* list = std::get_if<Json::List>(&parent)) return list->emplace_back(std::move(value));
    Json& member = std::get<Json::Object>(parent).back().value;
    member.data = std::move(value.data);
    return member;
  }

  bool add(Json value) {
    place(std::move(value));
    return true;
  }

  bool add_number(double value) {
    place({value});
    // The parser reads one character past a number.
    --last_end_;
    return true;
  }

  bool open(Json container) {
    open_.push_back({&place(std::move(container))});
    if (open_.size() > kMaxDepth) {
      open_.back().value->fail("is nested deeper than the limit of " + std::to_string(kMaxDepth),
                               ErrorCode::limit_exceeded);
    }
    return true;
  }

  bool close() {
    last_end_ = taken_;
    open_.pop_back();
    return true;
  }

  std::string_view text_;
  std::size_t taken_ = 0;
  std::size_t last_end_ = 0;
  Json root_;
  std::vector<Open> open_;
};

template <class T>
const T& expect(const Json& json, const char* expected) {
  const T* value = json.get<T>();
  if (value == nullptr) json.fail(std::string("expected ") + expected);
  return *value;
}

nlohmann::ordered_json converted(const Json& json) {
  using Result = nlohmann::ordered_json;
  if (const auto* flag = json.get<bool>()) return *flag;
  if (const auto* text = json.get<std::string>()) return *text;
  if (const auto* number = json.get<double>()) {
    const bool whole = std::abs(*number) <= 0x1p53 && std::trunc(*number) == *number;
    return whole ? Result(static_cast<std::int64_t>(*number)) : Result(*number);
  }
  Result result;
  if (const auto* list = json.get<Json::List>()) {
    result = Result::array();
    for (const Json& item : *list) result.push_back(converted(item));
  } else if (const auto* object = json.get<Json::Object>()) {
    result = Result::object();
    for (const auto& [key, value] : *object) result[key] = converted(value);
  }
  return result;
}

}  // namespace

const Json::Object& Json::object() const { return expect<Object>(*this, "an object, {...}"); }
const Json::List& Json::list() const { return expect<List>(*this, "a list, [...]"); }
const std::string& Json::string() const { return expect<std::string>(*this, "a string"); }
double Json::number() const { return expect<double>(*this, "a number"); }
bool Json::boolean() const { return expect<bool>(*this, "true or false"); }

const Json* Json::find(std::string_view key) const {
  for (const Member& member : object()) {
    if (member.key == key) return &member.value;
  }
  return nullptr;
}

void Json::allow_only(const std::vector<std::string_view>& keys) const {
  for (const auto& [key, value] : object()) {
    if (std::find(keys.begin(), keys.end(), key) != keys.end()) continue;
    std::string hint = suggestion(key, keys);
    if (hint.empty()) {
      for (const auto known : keys) hint.append(hint.empty() ? "; expected " : ", ").append(known);
    }
    value.fail(in_quotes(key) + " is not a key here" + hint, ErrorCode::unknown_name);
  }
}

void Json::fail(const std::string& reason, ErrorCode code) const {
  throw JsonError(code, offset, reason);
}

std::string position_of(std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_character = [](unsigned char byte) { return (byte & 0xC0U) != 0x80; };
  return fmt::format("{}:{}", std::count(before.begin(), before.end(), '\n') + 1,
                     std::count_if(line.begin(), line.end(), starts_character) + 1);
}

Json parse_json(std::string_view text) {
  // The parser would take it for the end of the text, and ignore the rest.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw JsonError(ErrorCode::malformed, zero, "a zero byte: this is not UTF-8 text");
  }
  return Builder(text).parse();
}

Json json_object(std::initializer_list<JsonMember> members) {
  return {Json::Object(members.begin(), members.end())};
}

void add_members(Json& object, std::initializer_list<JsonMember> members) {
  auto& all = std::get<Json::Object>(object.data);
  all.insert(all.end(), members.begin(), members.end());
}

std::string to_string(const Json& json, int indent) {
  return converted(json).dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace oriel
