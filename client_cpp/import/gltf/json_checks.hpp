#pragma once

#include <nlohmann/json_fwd.hpp>

// tinygltf passes over a value of the wrong type as if it were absent, and checks few indices,
// which would turn a damaged file into a partial model. These run before it.

namespace oriel::gltf {

/// The extension that `tidy_json` makes of `extras.rayrai.foliage`.
inline constexpr const char* kFoliageExtras = "extras.rayrai.foliage";

/// Drops other `extras`, refuses deep nesting, and respells numbers so that tinygltf reads their
/// value: it takes no 1.0 for an integer, and wraps a large integer in an extension.
void tidy_json(nlohmann::json& root);

/// These throw with the place of the first value that has a wrong type or refers to nothing.
void check_extension_lists(const nlohmann::json& root);
void check_json(const nlohmann::json& root);

}  // namespace oriel::gltf
