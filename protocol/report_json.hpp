// What both `--json` and the browser viewer are told.
#pragma once

#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "protocol/field_table.hpp"
#include "protocol/json.hpp"
#include "protocol/status.hpp"

namespace oriel {

Json json_of(const Status& status);
Json json_of(const std::vector<PassStatus>& passes);
Json json_of(std::span<const Field> fields);

/// To four decimals, which for milliseconds is below what any clock here resolves.
double rounded(double value);

bool has_range(const Field& field);
/// Each preset under which the field has another default, and that default.
std::vector<std::pair<std::string_view, std::string_view>> preset_defaults(const Field& field);

}  // namespace oriel
