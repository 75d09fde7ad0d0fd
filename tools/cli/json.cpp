#include "tools/cli/json.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace oriel::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// To four decimals, which for milliseconds is below what any clock here resolves.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json json_of(const std::vector<PassStatus>& passes) {
  Json list = Json::array();
  for (const PassStatus& pass : passes) {
    list.push_back({{"name", pass.name}, {"milliseconds", rounded(pass.milliseconds)}});
  }
  return list;
}

Json json_of(const SceneStatus& scene) {
  Json producers = Json::array();
  for (const ProducerStatus& producer : scene.producers) {
    producers.push_back(
        {{"name", producer.name}, {"step", producer.step}, {"connected", producer.connected}});
  }
  return {{"name", scene.name},
          {"step", scene.step},
          {"time", scene.time},
          {"episode", scene.episode},
          {"nodes", scene.nodes},
          {"instances", scene.instances},
          {"resource_bytes", scene.resource_bytes},
          {"views", scene.views},
          {"producers", producers}};
}

/// The schema's text is read as JSON, because the field's own value is rounded to float32.
Json value_of(const Field& field, std::string_view text) {
  if (field.type == FieldType::texture) return nullptr;
  if (field.type == FieldType::choice) return text;
  if (component_count(field.type) > 0) return Json::parse(fmt::format("[{}]", text));
  return Json::parse(text);
}

Json json_of(const Field& field) {
  Json json{{"path", field.path},
            {"type", to_string(field.type)},
            {"default", value_of(field, field.default_text)},
            {"doc", field.doc}};
  if (has_range(field)) json.update({{"min", field.min}, {"max", field.max}});
  if (!field.unit.empty()) json["unit"] = field.unit;
  for (const std::string_view choice : field.choices) json["choices"].push_back(choice);
  for (const auto& [preset, text] : preset_defaults(field)) {
    json["presets"][std::string(preset)] = value_of(field, text);
  }
  return json;
}

}  // namespace

std::string json_text(const FileInfo& info) {
  const AssetSummary& summary = info.summary;
  Json json{{"triangles", summary.triangles}, {"shapes", summary.shapes}, {"bounds", nullptr}};
  if (summary.bounds)
    json["bounds"] = {{"min", (*summary.bounds)[0]}, {"max", (*summary.bounds)[1]}};
  for (const auto& [key, names] : info.names) json[key] = names;
  for (const auto& [key, lines] : info.report) json[key] = lines;
  return dump(json, 2);
}

std::string json_text(const Status& status) {
  Json scenes = Json::array();
  for (const SceneStatus& scene : status.scenes) scenes.push_back(json_of(scene));
  return dump({{"version", status.version},
               {"device", status.device},
               {"software", status.software},
               {"uptime_seconds", rounded(status.uptime_seconds)},
               {"connections", status.connections},
               {"views", status.views},
               {"steps_applied", status.steps_applied},
               {"steps_merged", status.steps_merged},
               {"steps_refused", status.steps_refused},
               {"captures", status.captures},
               {"frames_sent", status.frames_sent},
               {"frames_dropped", status.frames_dropped},
               {"frames_shared", status.frames_shared},
               {"bytes_received", status.bytes_received},
               {"bytes_sent", status.bytes_sent},
               {"bytes_shared", status.bytes_shared},
               {"memory_bytes", status.memory_bytes},
               {"device_memory_bytes", status.device_memory_bytes},
               {"passes", json_of(status.passes)},
               {"scenes", scenes}},
              2);
}

std::string json_text(std::span<const Field> settings) {
  Json list = Json::array();
  for (const Field& field : settings) list.push_back(json_of(field));
  return dump(list, 2);
}

std::string json_text(const bench::Result& result) {
  Json json{{"peer", "oriel"},
            {"workload", result.workload},
            {"device", result.device},
            {"n", result.times.count}};
  if (result.poses_per_second) {
    json["caller_us_per_step"] = rounded(result.times.median * 1e3);
    json["poses_per_s"] = std::llround(*result.poses_per_second);
    return dump(json, -1);
  }
  json.update({{"median_ms", rounded(result.times.median)},
               {"min_ms", rounded(result.times.min)},
               {"max_ms", rounded(result.times.max)}});
  if (result.in_flight_ms) json["in_flight_ms"] = rounded(*result.in_flight_ms);
  if (!result.passes.empty()) json["passes"] = json_of(result.passes);
  return dump(json, -1);
}

bool has_range(const Field& field) {
  return std::isfinite(field.min) && std::isfinite(field.max) && field.min < field.max;
}

std::vector<std::pair<std::string_view, std::string_view>> preset_defaults(const Field& field) {
  const auto presets = settings_fields().at("preset").choices;
  std::vector<std::pair<std::string_view, std::string_view>> defaults;
  for (std::size_t i = 0; i < presets.size(); ++i) {
    if (!field.preset_text[i].empty()) defaults.emplace_back(presets[i], field.preset_text[i]);
  }
  return defaults;
}

}  // namespace oriel::cli
