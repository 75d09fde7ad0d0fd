#pragma once

#include <string>

#include "client_cpp/import/model.hpp"
#include "protocol/field_table.hpp"

namespace oriel::gltf {

/// Brings each number into its field's range, with a warning for more than a rounding error. Other
/// viewers clamp too, so files that people really have rely on it.
void clamp_patch(Patch& patch, const FieldTable& table, const std::string& place,
                 ImportReport& report);

}  // namespace oriel::gltf
