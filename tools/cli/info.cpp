#include <fmt/format.h>

#include "client_cpp/models/summary.hpp"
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

void print(const FileInfo& info) {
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
  const FileInfo about = info_of(read_asset(file, parse_import(flags)));
  if (json) {
    fmt::print("{}\n", json_text(about));
  } else {
    print(about);
  }
}

}  // namespace oriel::cli
