#pragma once

#include "protocol/wire_reader.hpp"

namespace oriel {

// The larger parts of `decode`.

Camera read_camera(WireReader& r, const wire::Camera* m);
Step read(WireReader& r, const wire::Step& m);
Upload read(WireReader& r, const wire::Upload& m);
Capture read(WireReader& r, const wire::Capture& m);
SetView read(WireReader& r, const wire::SetView& m);
Frames read(WireReader& r, const wire::Frames& m);

/// Calls `read` on a union's value, as the one of `Tables` that `type` names.
template <class Result, template <class> class Traits, class... Tables>
Result read_union(auto type, const void* value, const char* path, auto read) {
  // The verifier lets a missing value and an unknown type pass.
  if (value == nullptr) malformed(path, "is missing");
  Result result;
  const bool known = ((type == Traits<Tables>::enum_value &&
                       (result = read(*static_cast<const Tables*>(value)), true)) ||
                      ...);
  if (!known) malformed(path, "is of the unknown type " + std::to_string(static_cast<int>(type)));
  return result;
}

template <class T>
std::optional<T> optional_of(const flatbuffers::Optional<T>& value) {
  if (!value.has_value()) return std::nullopt;
  return value.value();
}

}  // namespace oriel
