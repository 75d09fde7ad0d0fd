#include "protocol/limit_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <vector>

#include "protocol/limits.hpp"
#include "protocol/machine.hpp"
#include "protocol/parsing.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace limit_table {
namespace {

enum class Unit : std::uint8_t { count, bytes, time };

struct Row {
  Limit limit;
  std::string_view name;
  Unit unit;
  /// The default, unless it is so many `quarters` of the memory.
  std::uint64_t usual;
  std::uint64_t ceiling;
  /// Follows an amount in the help, the manual and errors.
  std::string_view meaning;
  std::uint64_t quarters = 0;
};

constexpr std::uint64_t kKiB = 1024;
constexpr std::uint64_t kMiB = 1024 * kKiB;
constexpr std::uint64_t kGiB = 1024 * kMiB;
constexpr std::uint64_t kTiB = 1024 * kGiB;
constexpr std::uint64_t kSecond = 1000;
constexpr std::uint64_t kDay = 86400 * kSecond;
constexpr const char* kVariable = "ORIEL_LIMITS";

// clang-format off
#define ORIEL_LIMIT(name, unit, ...) Row{Limit::name, #name, Unit::unit, __VA_ARGS__}
constexpr std::array<Row, kLimitCount> kRows{
  ORIEL_LIMIT(message_size,        bytes, 4 * kGiB,         kMaxRequestBytes, "in one message"),
  ORIEL_LIMIT(scenes,              count, 4096,             1 << 20,          "scenes"),
  ORIEL_LIMIT(nodes,               count, kMaxNodes,        kMaxNodes,        "nodes in a scene"),
  ORIEL_LIMIT(node_depth,          count, 1024,             kMaxNodeDepth,    "levels of nodes"),
  ORIEL_LIMIT(instances,           count, 1 << 26,          kMaxInstances,    "instances in a scene"),
  ORIEL_LIMIT(materials,           count, kMaxMaterials,    kMaxMaterials,    "materials in a scene"),
  ORIEL_LIMIT(lights,              count, kMaxLights,       kMaxLights,       "lights in a scene, or copies of one"),
  ORIEL_LIMIT(mesh_vertices,       count, kMaxMeshVertices, kMaxMeshVertices, "vertices in a mesh"),
  ORIEL_LIMIT(mesh_faces,          count, kMaxMeshFaces,    kMaxMeshFaces,    "faces in a mesh"),
  ORIEL_LIMIT(texture_side,        count, kMaxImageSide,    kMaxImageSide,    "pixels along a texture's side"),

  ORIEL_LIMIT(scene_memory,        bytes, 0,                1024 * kTiB,      "in a scene's quota", 2),
  ORIEL_LIMIT(total_memory,        bytes, 0,                1024 * kTiB,      "in all scenes", 3),
  ORIEL_LIMIT(record_size,         bytes, 0,                kTiB,             "in one part of a recording, decompressed", 2),
  ORIEL_LIMIT(viewer_message_size, bytes, 64 * kMiB,        kMaxRequestBytes, "in one message, with the view token"),
  ORIEL_LIMIT(page_message_size,   bytes, 4 * kMiB,         64 * kMiB,        "in one WebSocket message"),
  ORIEL_LIMIT(image_side,          count, kMaxImageSide,    kMaxImageSide,    "pixels along a camera's side"),
  ORIEL_LIMIT(cameras,             count, 16384,            kMaxCameras,      "cameras in one capture"),
  ORIEL_LIMIT(picture_size,        bytes, 0,                kMaxCaptureBytes, "of pixels in one capture or frame", 1),
  ORIEL_LIMIT(views,               count, 256,              4096,             "views on one connection"),
  ORIEL_LIMIT(connections,         count, 1024,             1 << 20,          "connections"),
  ORIEL_LIMIT(snapshots,           count, 16,               1024,             "HTTP snapshots under way"),
  ORIEL_LIMIT(playheads,           count, 128,              1 << 16,          "viewers in the past of recordings"),
  ORIEL_LIMIT(shader_variants,     count, 512,              1 << 16,          "compiled shader programs"),

  ORIEL_LIMIT(handshake_time,      time,  10 * kSecond,     kDay,             "to finish the handshake"),
  ORIEL_LIMIT(stall_time,          time,  60 * kSecond,     kDay,             "of silence in the middle of a message"),
  ORIEL_LIMIT(dead_peer_time,      time,  30 * kSecond,     kDay,             "without a sign of a client's machine"),
  ORIEL_LIMIT(http_time,           time,  60 * kSecond,     kDay,             "to take an HTTP answer, or to ask again"),
  ORIEL_LIMIT(snapshot_time,       time,  300 * kSecond,    kDay,             "to draw an HTTP snapshot"),
  ORIEL_LIMIT(page_silence_time,   time,  120 * kSecond,    kDay,             "without an answer to a WebSocket's pings"),
  ORIEL_LIMIT(stuck_time,          time,  120 * kSecond,    kDay,             "for the device to finish one piece of work"),
  ORIEL_LIMIT(heartbeat_time,      time,  kSecond,          kDay,             "between signs of life to a replica"),
  ORIEL_LIMIT(source_silence_time, time,  5 * kSecond,      kDay,             "of silence before a replica is unhealthy"),
  ORIEL_LIMIT(source_loss_time,    time,  30 * kSecond,     kDay,             "of silence before a replica reconnects"),
};
#undef ORIEL_LIMIT
// clang-format on
static_assert(std::ranges::all_of(kRows, [](const Row& row) {
  return &row == &kRows.at(static_cast<std::size_t>(row.limit));
}));

const Row& row_of(Limit limit) { return kRows.at(static_cast<std::size_t>(limit)); }

/// A smaller size would refuse the messages that only keep a connection going.
std::uint64_t floor_of(const Row& row) { return row.unit == Unit::bytes ? 64 * kKiB : 1; }

/// Of the number that is reported: times are kept in milliseconds.
double scale_of(const Row& row) { return row.unit == Unit::time ? kSecond : 1; }

std::uint64_t default_of(const Row& row) {
  if (row.quarters == 0) return row.usual;
  return std::min(usable_memory_bytes() / 4 * row.quarters / kMiB * kMiB, row.ceiling);
}

/// Exact, so that an amount never reads the same as the limit that it is past.
std::string text_of(const Row& row, std::uint64_t value) {
  if (row.unit == Unit::count) return std::to_string(value);
  if (row.unit == Unit::time) return fmt::format("{} s", static_cast<double>(value) / kSecond);
  constexpr std::array kNames{"bytes", "KiB", "MiB", "GiB", "TiB"};
  std::size_t name = 0;
  for (; name + 1 < kNames.size() && value != 0 && value % kKiB == 0; ++name) value /= kKiB;
  return fmt::format("{} {}", value, kNames.at(name));
}

/// What a number is multiplied by when that follows it; none if it does not suit the unit.
std::optional<double> factor_of(Unit unit, std::string suffix) {
  std::ranges::transform(suffix, suffix.begin(), [](unsigned char c) { return std::tolower(c); });
  if (unit == Unit::time) {
    if (suffix == "ms") return 1;
    if (suffix == "min") return 60 * kSecond;
    if (suffix == "s" || suffix.empty()) return kSecond;
    return {};
  }
  if (suffix.empty()) return 1;
  double factor = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    factor *= kKiB;
    const bool matches = suffix == prefix || suffix == prefix + "b" || suffix == prefix + "ib";
    if (matches && unit == Unit::bytes) return factor;
  }
  return {};
}

std::uint64_t value_in(std::string_view assignment) {
  const Row& row = row_of(limit_in(assignment));
  const std::string_view text = trim(assignment.substr(assignment.find('=') + 1));
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const auto factor = factor_of(row.unit, std::string(trim({end, text.end()})));
  if (error != std::errc{} || !factor ||
      (row.unit == Unit::count && number != std::floor(number))) {
    constexpr std::array kExpected{"a whole number", "a size such as 512M or 4G",
                                   "a time such as 30s or 250ms"};
    throw Error(ErrorCode::invalid_argument, std::string(row.name),
                fmt::format("expected {}, not {}", kExpected.at(static_cast<std::size_t>(row.unit)),
                            in_quotes(text)));
  }
  const double value = std::round(number * *factor);
  if (value >= static_cast<double>(floor_of(row)) && value <= static_cast<double>(row.ceiling)) {
    return static_cast<std::uint64_t>(value);
  }
  throw Error(ErrorCode::out_of_range, std::string(row.name),
              fmt::format("{} is outside {} to {}", in_quotes(text), text_of(row, floor_of(row)),
                          text_of(row, row.ceiling)));
}

}  // namespace
}  // namespace limit_table

Limit limit_in(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos) {
    throw Error(ErrorCode::invalid_argument, "limit",
                "expected NAME=VALUE, not " + in_quotes(assignment));
  }
  const std::string_view name = trim(assignment.substr(0, equals));
  std::vector<std::string_view> names;
  for (const limit_table::Row& row : limit_table::kRows) {
    if (row.name == name) return row.limit;
    names.push_back(row.name);
  }
  const std::string hint = suggestion(name, names);
  throw Error(ErrorCode::unknown_name, "limit",
              fmt::format("there is none called {}{}", in_quotes(name),
                          hint.empty() ? "; `oriel serve --help` lists them" : hint));
}

std::string limits_help() {
  constexpr const char* kLine = "  {:21}{:15}{:12}{}\n";
  std::string help = fmt::format(kLine, "NAME", "DEFAULT", "CEILING", "");
  for (const limit_table::Row& row : limit_table::kRows) {
    const std::string usual = row.quarters != 0 ? fmt::format("{}% of memory", 25 * row.quarters)
                                                : text_of(row, row.usual);
    help += fmt::format(kLine, row.name, usual, text_of(row, row.ceiling), row.meaning);
  }
  return help;
}

Limits::Limits() : values_{} {
  std::ranges::transform(limit_table::kRows, values_.begin(), &limit_table::Row::ceiling);
}

const Limits& ceilings() {
  static const Limits limits;
  return limits;
}

Limits Limits::configured(std::span<const std::string> assignments) {
  Limits limits;
  std::ranges::transform(limit_table::kRows, limits.values_.begin(), limit_table::default_of);
  bool has_total = false;
  const auto set = [&](Limit limit, std::uint64_t value) {
    limits.values_.at(static_cast<std::size_t>(limit)) = value;
    has_total |= limit == Limit::total_memory;
  };
  const char* variable = std::getenv(limit_table::kVariable);
  std::istringstream list(variable != nullptr ? variable : "");
  try {
    for (std::string item; std::getline(list, item, ',');) {
      if (!trim(item).empty()) set(limit_in(item), limit_table::value_in(item));
    }
  } catch (const Error& error) {
    throw Error(error.code(), limit_table::kVariable, error.what());
  }
  for (const std::string& item : assignments) set(limit_in(item), limit_table::value_in(item));
  if (!has_total) {
    set(Limit::total_memory, std::max(limits[Limit::total_memory], limits[Limit::scene_memory]));
  }
  return limits;
}

std::map<std::string, double> Limits::values() const {
  std::map<std::string, double> all;
  for (const limit_table::Row& row : limit_table::kRows) {
    all.emplace(row.name, static_cast<double>((*this)[row.limit]) / scale_of(row));
  }
  return all;
}

Limits Limits::from_values(const std::map<std::string, double>& values) {
  Limits limits;
  for (const limit_table::Row& row : limit_table::kRows) {
    const auto found = values.find(std::string(row.name));
    if (found == values.end()) continue;
    const double value = std::round(found->second * scale_of(row));
    if (value >= 1 && value < static_cast<double>(row.ceiling)) {
      limits.values_.at(static_cast<std::size_t>(row.limit)) = static_cast<std::uint64_t>(value);
    }
  }
  return limits;
}

void Limits::follow(const Limits& source) {
  for (std::size_t i = 0; i < kLimitCount; ++i) {
    if (is_set_by_source(static_cast<Limit>(i))) values_.at(i) = source.values_.at(i);
  }
}

Error Limits::refusal(Limit limit, std::uint64_t amount, std::string_view path) const {
  const limit_table::Row& row = limit_table::row_of(limit);
  return {ErrorCode::limit_exceeded, std::string(path),
          fmt::format("{} {} are more than the limit of {}{}", text_of(row, amount), row.meaning,
                      text(limit), advice(limit))};
}

Error Limits::fullness(Limit limit) const {
  return {ErrorCode::busy, "",
          fmt::format("the daemon has its limit of {} {}{}", text(limit),
                      limit_table::row_of(limit).meaning, advice(limit))};
}

Error Limits::lateness(Limit limit) const {
  return {ErrorCode::timeout, "",
          fmt::format("the limit of {} {} has passed{}", text(limit),
                      limit_table::row_of(limit).meaning, advice(limit))};
}

std::string Limits::text(Limit limit) const {
  return text_of(limit_table::row_of(limit), (*this)[limit]);
}

std::string Limits::advice(Limit limit) const {
  const limit_table::Row& row = limit_table::row_of(limit);
  if ((*this)[limit] == row.ceiling) return fmt::format("; `{}` cannot be set higher", row.name);
  constexpr std::array kValues{"N", "SIZE", "TIME"};
  return fmt::format("; raise it with `oriel serve --limit {0}={1}`, or {2}={0}={1}", row.name,
                     kValues.at(static_cast<std::size_t>(row.unit)), limit_table::kVariable);
}

}  // namespace oriel
