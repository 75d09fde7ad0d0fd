// A model, a robot or a JSON scene that has been read, and is in no scene yet.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client_cpp/import/import.hpp"
#include "client_cpp/options.hpp"
#include "protocol/scene_version.hpp"
#include "protocol/step.hpp"

namespace oriel::inline client {

struct AssetJoint {
  ModelJoint joint;
  /// The node that it moves, with that node's pose where the joint's value is 0.
  std::string node;
  Point position{};
  std::array<double, 4> xyzw{0, 0, 0, 1};
  std::array<double, 3> scale{1, 1, 1};

  /// The node's pose at each value: three numbers for a prismatic joint, four for a revolute one.
  /// A value that has diverged gives a pose that has.
  Array<double> positions(std::span<const double> values) const;
  Array<float> rotations(std::span<const double> values) const;
};

/// Names are valid, and unique among their kind. An empty parent is the asset's own frame.
struct Asset {
  std::filesystem::path path;
  /// What it is called in a scene by default.
  std::string name;
  /// Its parts go into a scene under their own names, if those are free.
  bool keeps_names = false;
  std::vector<SetMaterial> materials;
  /// Parents come first.
  std::vector<AddNode> nodes;
  std::vector<SetLight> lights;
  std::vector<AssetJoint> joints;
  /// Each link's name in the file, and its node's.
  std::vector<std::pair<std::string, std::string>> links;
  std::vector<std::string> variants;
  /// That of the marks at its links, if it has any. They keep their look whatever its parts get.
  std::optional<std::string> mark_material;
  ImportReport report;
  /// Only a JSON scene has these.
  Patch settings;
  std::optional<double> time;
};

/// True for the extension .json, in any letter case, and for none, as a pipe has.
bool is_scene_file(const std::filesystem::path& path);

/// Reads on a thread of its own, while this one waits through `hook` and reports progress: to
/// `options.progress`, or else, after a second, to a terminal on stderr. Errors name the file.
Asset read_asset(const std::filesystem::path& path, const ImportOptions& options = {},
                 const WaitHook& hook = {});

/// Tells `warn` each of the report's warnings, after the file's name. By default they go to stderr.
void report_warnings(const Asset& asset, const WarningSink& warn = {});

/// With no daemon, the scene that a client would make by setting `settings` and then placing these.
VersionPtr scene_of(std::span<const Asset> assets, const Patch& settings);

/// The pieces of `read_asset`.
Asset asset_of(const Model& model);
Asset asset_of(const std::vector<Step>& steps);

}  // namespace oriel::inline client
