#include "tools/cli/json.hpp"

#include <cmath>

#include "protocol/json_writer.hpp"
#include "protocol/report_json.hpp"

namespace oriel::cli {

std::string json_text(const FileInfo& info) {
  const AssetSummary& summary = info.summary;
  Json bounds;
  if (summary.bounds) {
    bounds = json_object({{"min", (*summary.bounds)[0]}, {"max", (*summary.bounds)[1]}});
  }
  Json json = json_object(
      {{"triangles", summary.triangles}, {"shapes", summary.shapes}, {"bounds", bounds}});
  for (const auto& [key, names] : info.names) add_members(json, {{key, names}});
  for (const auto& [key, lines] : info.report) add_members(json, {{key, lines}});
  if (const auto& recording = info.recording) {
    Json::List episodes;
    for (const Stretch& episode : recording->episodes) {
      episodes.push_back(json_object({{"episode", episode.first.episode},
                                      {"steps", episode.steps()},
                                      {"first_step", episode.first.step},
                                      {"last_step", episode.last.step},
                                      {"start", episode.first.time},
                                      {"end", episode.last.time}}));
    }
    const auto& [first, last] = recording->all;
    add_members(json, {{"bytes", recording->bytes},
                       {"complete", recording->complete},
                       {"steps", last.index + 1},
                       {"episode_count", last.episode - first.episode + 1},
                       {"episodes", episodes}});
  }
  return to_string(json, 2);
}

std::string json_text(const bench::Result& result) {
  Json json = json_object({{"peer", "oriel"},
                           {"workload", result.workload},
                           {"device", result.device},
                           {"n", result.times.count}});
  for (const auto& [name, value] : result.figures) add_members(json, {{name, rounded(value)}});
  if (!result.figures.empty()) return to_string(json);
  if (result.poses_per_second) {
    add_members(json, {{"caller_us_per_step", rounded(result.times.median * 1e3)},
                       {"poses_per_s", std::round(*result.poses_per_second)}});
    return to_string(json);
  }
  add_members(json, {{"median_ms", rounded(result.times.median)},
                     {"min_ms", rounded(result.times.min)},
                     {"max_ms", rounded(result.times.max)}});
  if (result.in_flight_ms) add_members(json, {{"in_flight_ms", rounded(*result.in_flight_ms)}});
  if (!result.passes.empty()) add_members(json, {{"passes", json_of(result.passes)}});
  return to_string(json);
}

}  // namespace oriel::cli
