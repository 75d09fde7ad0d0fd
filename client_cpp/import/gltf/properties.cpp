#include "client_cpp/import/gltf/properties.hpp"

#include <fmt/core.h>

#include <cmath>

#include "protocol/text.hpp"

namespace oriel::gltf {

Properties::Properties(const tinygltf::ExtensionMap& extensions, const std::string& name,
                       const std::string& place)
    : Properties(extensions.contains(name) ? &extensions.at(name) : nullptr,
                 fmt::format("{}{}extensions.{}", place, place.empty() ? "" : ".", name)) {}

Properties::Properties(const tinygltf::Value* object, std::string place)
    : object_(object), place_(std::move(place)) {
  if (object != nullptr && !object->IsObject()) damaged(place_, "expected an object");
}

void Properties::expect(bool good, const std::string& key, const std::string& expected) const {
  if (!good) damaged(place_ + "." + printable(key), "expected " + expected);
}

std::vector<std::string> Properties::keys() const {
  return object_ != nullptr ? object_->Keys() : std::vector<std::string>();
}

Properties Properties::child(const std::string& key) const {
  return {has(key) ? &object_->Get(key) : nullptr, place_ + "." + key};
}

std::vector<Properties> Properties::children(const std::string& key) const {
  if (!has(key)) return {};
  expect(object_->Get(key).IsArray(), key, "a list");
  std::vector<Properties> items;
  for (const tinygltf::Value& item : object_->Get(key).Get<tinygltf::Value::Array>()) {
    items.push_back({&item, place_of(place_ + "." + key, items.size())});
  }
  return items;
}

std::string Properties::text(const std::string& key, const std::string& otherwise) const {
  if (!has(key)) return otherwise;
  expect(object_->Get(key).IsString(), key, "a string");
  return object_->Get(key).Get<std::string>();
}

bool Properties::flag(const std::string& key) const {
  if (!has(key)) return false;
  expect(object_->Get(key).IsBool(), key, "true or false");
  return object_->Get(key).Get<bool>();
}

double Properties::number(const std::string& key, double otherwise) const {
  if (!has(key)) return otherwise;
  expect(object_->Get(key).IsNumber(), key, "a number");
  return object_->Get(key).GetNumberAsDouble();
}

std::vector<double> Properties::numbers(const std::string& key,
                                        std::vector<double> otherwise) const {
  if (!has(key)) return otherwise;
  expect(object_->Get(key).IsArray(), key, "a list of numbers");
  std::vector<double> numbers;
  for (const tinygltf::Value& item : object_->Get(key).Get<tinygltf::Value::Array>()) {
    expect(item.IsNumber(), key, "a list of numbers");
    numbers.push_back(item.GetNumberAsDouble());
  }
  expect(otherwise.empty() || numbers.size() == otherwise.size(), key,
         fmt::format("{} numbers", otherwise.size()));
  return numbers;
}

std::size_t Properties::whole(const std::string& key, std::size_t end,
                              std::optional<std::size_t> otherwise) const {
  if (!has(key) && otherwise) return *otherwise;
  const double value = number(key, -1);
  expect(value >= 0 && value < static_cast<double>(end) && value == std::trunc(value), key,
         fmt::format("a whole number below {}", end));
  return static_cast<std::size_t>(value);
}

}  // namespace oriel::gltf
