// Reading a page's requests, and the values of fields both ways.
#pragma once

#include <array>
#include <optional>

#include "protocol/camera.hpp"
#include "protocol/field_table.hpp"
#include "protocol/json_writer.hpp"
#include "protocol/layer_filter.hpp"

namespace oriel::server::web {

// Each throws `JsonError` if the value does not suit.
void read(const Json& json, bool& value);
void read(const Json& json, double& value);
void read(const Json& json, std::uint32_t& value);
void read(const Json& json, std::uint64_t& value);
void read(const Json& json, std::string& value);
void read(const Json& json, std::vector<std::string>& value);
void read(const Json& json, std::array<std::uint8_t, 32>& value);
void read(const Json& json, Point& value);
void read(const Json& json, ImageSize& value);
void read(const Json& json, LayerFilter& value);
/// Not yet `checked`.
void read(const Json& json, Patch& value);

/// The members of an object that has only the keys allowed. An error names the key at fault.
class Keys {
 public:
  /// `type` and `request` are always allowed.
  Keys(const Json& object, std::vector<std::string_view> allowed);

  const Json* find(std::string_view key) const { return object_.find(key); }

  /// Leaves `value` as it is if the key is absent.
  template <class T>
  bool update(std::string_view key, T& value) const {
    const Json* json = find(key);
    try {
      if (json != nullptr) read(*json, value);
    } catch (const JsonError& error) {
      throw Error(error.code, std::string(key), error.what());
    }
    return json != nullptr;
  }

  template <class T>
  T get(std::string_view key, T otherwise) const {
    update(key, otherwise);
    return otherwise;
  }

  template <class T>
  T get(std::string_view key) const {
    T value{};
    if (update(key, value)) return value;
    throw Error(ErrorCode::invalid_argument, std::string(key), "is missing");
  }

 private:
  const Json& object_;
};

Json json_of(const FieldTable& table, const Patch& layer);

}  // namespace oriel::server::web
