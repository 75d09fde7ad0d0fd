// What `--json` prints.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "client_cpp/models/summary.hpp"
#include "protocol/field_table.hpp"
#include "protocol/status.hpp"
#include "tools/bench/measure.hpp"

namespace oriel::cli {

/// What `oriel info` says.
struct FileInfo {
  using Lists = std::vector<std::pair<std::string, std::vector<std::string>>>;

  AssetSummary summary;
  Lists names;
  Lists report;
};

std::string json_text(const FileInfo& info);
std::string json_text(const Status& status);
std::string json_text(std::span<const Field> settings);
/// One line, with the keys that the peers' benchmarks print.
std::string json_text(const bench::Result& result);

bool has_range(const Field& field);
/// Each preset under which the field has another default, and that default.
std::vector<std::pair<std::string_view, std::string_view>> preset_defaults(const Field& field);

}  // namespace oriel::cli
