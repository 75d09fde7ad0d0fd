#include <fmt/format.h>

#include "client_cpp/models/summary.hpp"
#include "protocol/recording/reader.hpp"
#include "protocol/text.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/json.hpp"

namespace oriel::cli {
namespace {

FileInfo info_of(const Asset& asset) {
  FileInfo info{.summary = summarize(asset)};
  Words materials;
  Words lights;
  Words cameras;
  Words links;
  Words joints;
  for (const SetMaterial& material : asset.materials) materials.push_back(material.name);
  for (const SetLight& light : asset.lights) lights.push_back(light.name);
  for (const AddNode& node : asset.nodes) {
    if (node.camera) cameras.push_back(node.name);
  }
  for (const auto& link : asset.links) links.push_back(link.first);
  for (const AssetJoint& moved : asset.joints) {
    if (!moved.joint.mimic) joints.push_back(moved.joint.name);
  }
  info.names = {{"materials", materials}, {"variants", asset.variants},
                {"lights", lights},       {"cameras", cameras},
                {"links", links},         {"joints", joints}};
  const ImportReport& report = asset.report;
  info.report = {{"found", report.found},
                 {"guessed", report.guessed},
                 {"missing", report.missing},
                 {"warnings", report.warnings}};
  return info;
}

FileInfo info_of(RecordingReader reader) {
  constexpr std::size_t kMostEpisodes = 1000;
  reader.verify();
  reader.seek_index(reader.last().index);
  const VersionPtr& version = reader.snapshot().version;
  const auto names_in = [](const auto& table) {
    Words names;
    table.for_each([&](Slot, const auto& item) { names.push_back(item.name); });
    std::erase(names, "");
    return names;
  };
  Words cameras;
  version->nodes.for_each([&](Slot, const SceneNode& node) {
    if (node.camera) cameras.push_back(node.name);
  });
  Words plots;
  for (const auto& plot : reader.plots(0, reader.last().index, true))
    plots.push_back(plot.first[1]);
  const RecordingInfo recording{reader.file().size(),
                                reader.complete(),
                                {reader.first(), reader.last()},
                                reader.episodes(kMostEpisodes)};
  return {.summary = summarize(version),
          .names = {{"materials", names_in(version->materials)},
                    {"lights", names_in(version->lights)},
                    {"cameras", cameras},
                    {"producers", names_in(version->producers)},
                    {"plots", plots}},
          .report = {{"warnings", reader.warnings()}},
          .recording = recording};
}

void print(const RecordingInfo& info) {
  constexpr std::size_t kMostLines = 10;
  const auto& [first, last] = info.all;
  fmt::print("recording  {} steps in {:.3f} MB{}\n", last.index + 1,
             static_cast<double>(info.bytes) / 1e6,
             info.complete ? "" : "; it is still being written, or was not closed");
  const std::size_t shown = std::min(info.episodes.size(), kMostLines);
  for (const auto& [from, to] : std::span(info.episodes).first(shown)) {
    fmt::print("episode    {}: steps {} to {}, from {:.10g} to {:.10g} s\n", from.episode,
               from.step, to.step, from.time, to.time);
  }
  if (info.episodes.size() > shown) fmt::print("{:<11}and so on, to {}\n", "", last.episode);
}

void print(const FileInfo& info) {
  if (info.recording) print(*info.recording);
  const auto line = [](std::string_view key, const auto& value) {
    fmt::print("{:<11}{}\n", key, value);
  };
  const auto text = [](const Point& p) {
    return fmt::format("{:g}, {:g}, {:g}", p[0] + 0.0, p[1] + 0.0, p[2] + 0.0);  // no "-0"
  };
  line("triangles", info.summary.triangles);
  if (info.summary.shapes != 0) line("shapes", info.summary.shapes);
  if (info.summary.bounds) {
    const auto& [low, high] = *info.summary.bounds;
    line("bounds", fmt::format("{} to {}", text(low), text(high)));
    line("size", text({high[0] - low[0], high[1] - low[1], high[2] - low[2]}) + " m");
  }
  constexpr std::size_t kMostNames = 24;
  for (const auto& [key, names] : info.names) {
    std::string list;
    for (std::size_t i = 0; i < names.size() && i <= kMostNames; ++i) {
      list += (i == 0 ? "" : ", ") + (i == kMostNames ? "..." : printable(names[i]));
    }
    if (!names.empty()) line(key, fmt::format("{}: {}", names.size(), list));
  }
  for (auto [key, lines] : info.report) {
    for (const std::string& entry : lines) line(std::exchange(key, ""), entry);
  }
}

}  // namespace

void info(const std::string& file, const ImportFlags& flags, bool json) {
  const bool recorded = is_recording(file);
  if (recorded) check_suits_a_recording(flags);
  const FileInfo about =
      recorded ? info_of(RecordingReader(file)) : info_of(read_asset(file, parse_import(flags)));
  if (json) {
    fmt::print("{}\n", json_text(about));
  } else {
    print(about);
  }
}

}  // namespace oriel::cli
