#include "protocol/report_json.hpp"

#include <fmt/core.h>

#include <cmath>

#include "protocol/json_writer.hpp"

namespace oriel {
namespace {

Json scene_json(const SceneStatus& scene) {
  Json::List producers;
  for (const ProducerStatus& producer : scene.producers) {
    producers.push_back(json_object(
        {{"name", producer.name}, {"step", producer.step}, {"connected", producer.connected}}));
  }
  return json_object({{"name", scene.name},
                      {"step", scene.step},
                      {"time", scene.time},
                      {"episode", scene.episode},
                      {"nodes", scene.nodes},
                      {"instances", scene.instances},
                      {"resource_bytes", scene.resource_bytes},
                      {"memory_bytes", scene.memory_bytes},
                      {"temporary", scene.temporary},
                      {"views", scene.views},
                      {"producers", producers}});
}

Json glass_json(const GlassStatus& glass) {
  return json_object({{"active", glass.active},
                      {"backend", glass.backend},
                      {"triangles", glass.triangles},
                      {"volumes", glass.volumes},
                      {"tree_nodes", glass.tree_nodes},
                      {"rebuilds", glass.rebuilds},
                      {"refits", glass.refits},
                      {"samples", glass.samples},
                      {"pixels", glass.pixels},
                      {"converged_pixels", glass.converged_pixels},
                      {"fewest_samples", glass.fewest_samples},
                      {"most_samples", glass.most_samples},
                      {"paths", glass.paths}});
}

/// The schema's text is read as JSON, because the field's own value is rounded to float32.
Json value_json(const Field& field, std::string_view text) {
  if (field.type == FieldType::choice || field.type == FieldType::text) return to_json(text);
  if (text.empty()) return {};
  if (component_count(field.type) > 0) return parse_json(fmt::format("[{}]", text));
  return parse_json(text);
}

Json field_json(const Field& field) {
  Json json = json_object({{"path", field.path},
                           {"type", to_string(field.type)},
                           {"default", value_json(field, field.default_text)},
                           {"doc", field.doc}});
  if (has_range(field)) add_members(json, {{"min", field.min}, {"max", field.max}});
  if (!field.unit.empty()) add_members(json, {{"unit", field.unit}});
  if (!field.choices.empty()) add_members(json, {{"choices", field.choices}});
  Json presets = json_object();
  for (const auto& [preset, text] : preset_defaults(field)) {
    add_members(presets, {{preset, value_json(field, text)}});
  }
  if (!presets.object().empty()) add_members(json, {{"presets", presets}});
  return json;
}

}  // namespace

Json json_of(const Status& status) {
  Json::List scenes;
  for (const SceneStatus& scene : status.scenes) scenes.push_back(scene_json(scene));
  Json limits = json_object();
  for (const auto& [name, value] : status.limits) add_members(limits, {{name, value}});
  return json_object({{"version", status.version},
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
                      {"source", status.source.empty() ? Json{} : to_json(status.source)},
                      {"caught_up", status.caught_up},
                      {"replicas", status.replicas},
                      {"passes", json_of(status.passes)},
                      {"glass", glass_json(status.glass)},
                      {"limits", limits},
                      {"scenes", scenes}});
}

Json json_of(const std::vector<PassStatus>& passes) {
  Json::List list;
  for (const PassStatus& pass : passes) {
    list.push_back(
        json_object({{"name", pass.name}, {"milliseconds", rounded(pass.milliseconds)}}));
  }
  return {std::move(list)};
}

Json json_of(std::span<const Field> fields) {
  Json::List list;
  for (const Field& field : fields) list.push_back(field_json(field));
  return {std::move(list)};
}

double rounded(double value) { return std::round(value * 1e4) / 1e4; }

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

}  // namespace oriel
