#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client_cpp/import/gltf/views.hpp"

namespace oriel::gltf {

/// Some of an accessor's rows, each below its count, in any order; none for all of them.
using Rows = std::optional<Array<std::uint32_t>>;

/// Rows of numbers, all of which lie within `bytes`. What is read from it shares that memory where
/// the layout allows.
struct Accessor {
  /// Each row as `width` floats, of which a shorter row's last is 1, as a colour's alpha is. The
  /// rows must have from `least_width` to `width` numbers.
  Array<float> floats(std::size_t width, const Rows& rows = {}, std::size_t least_width = 0) const;
  Array<std::uint32_t> indices() const;

  std::string place;
  Bytes bytes;
  std::size_t count = 0;
  std::size_t components = 0;
  int component_type = 0;  ///< one of glTF's six
  std::size_t stride = 0;
  bool normalized = false;
};

/// With its sparse values in place.
Accessor load_accessor(const Document& document, const Views& views, std::size_t index);

}  // namespace oriel::gltf
