// The commands that change a scene or take its picture.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <future>

#include "client_cpp/models/asset.hpp"
#include "protocol/address.hpp"
#include "protocol/text.hpp"
#include "tools/cli/commands.hpp"

namespace oriel::cli {
namespace {

/// Returns only once the daemon has taken the edits.
void apply_edits(const Client& scene) {
  scene.commit();
  scene.flush();
}

void save_picture(const Client& scene, const PictureRequest& request, const std::string& output) {
  const Frame frame = scene.capture(request.framing, request.options);
  for (const auto& path : frame.save(output)) fmt::print("{}\n", path.string());
}

/// A picture of nothing most often comes of looking at the wrong scene.
void warn_if_empty(const Client& client) {
  const std::string name = parse_address(client.address()).scene;
  const Status status = client.status();
  std::string hint = "start a simulation, or use `oriel load`";
  for (const SceneStatus& scene : status.scenes) {
    if (scene.nodes == 0) continue;
    if (scene.name == name) return;
    hint = "--scene chooses another, such as " + in_quotes(scene.name);
  }
  fmt::print(stderr, "oriel: warning: the scene {} is empty; {}\n", in_quotes(name), hint);
}

// Beside a model, a JSON scene is not troubled by the flags that are for models.
std::vector<Asset> read_all(const Words& files, const ImportFlags& flags) {
  const ImportOptions options = parse_import(flags);
  const bool has_model = !std::ranges::all_of(files, is_scene_file);
  std::vector<Asset> assets;
  for (const std::string& file : files) {
    assets.push_back(
        read_asset(file, has_model && is_scene_file(file) ? ImportOptions{} : options));
    report_warnings(assets.back());
  }
  return assets;
}

/// They are set first, so that a file can name another preset.
Patch render_settings() { return {{"preset", "high"}}; }

}  // namespace

VersionPtr scene_of_files(const Words& files, const ImportFlags& flags) {
  return scene_of(read_all(files, flags), render_settings());
}

Client connect_as_guest(const Place& place) {
  return connect({.address = place.address, .scene = place.scene, .producer = kGuest});
}

void load(const Place& place, const Words& files, const ImportFlags& import_flags) {
  Client scene = connect_as_guest(place);
  const std::vector<Asset> assets = read_all(files, import_flags);
  // Only the daemon knows which names others have taken. The files go into one step, which it takes
  // whole or not at all.
  constexpr int kMostNumbers = 1000;
  for (int number = 1;; ++number) {
    for (Asset asset : assets) {
      if (number > 1) asset.name += fmt::format("-{}", number);
      asset.keeps_names = asset.keeps_names && number == 1;
      scene.place(asset);
    }
    try {
      return apply_edits(scene);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::name_in_use || number == kMostNumbers) throw;
      scene = connect_as_guest(place);
    }
  }
}

void set(const Place& place, const Words& assignments) {
  const Patch settings = parse_settings(assignments);
  const Client scene = connect_as_guest(place);
  scene.set(settings);
  apply_edits(scene);
}

void delete_scene(const Place& place) { connect_as_guest(place).delete_scene(); }

void capture(const Place& place, const PictureFlags& flags) {
  const PictureRequest request = parse_picture(flags);
  const Client scene = connect_as_guest(place);
  save_picture(scene, request, flags.output);
  warn_if_empty(scene);
}

void render(const Words& files, const ImportFlags& import_flags, const std::string& device,
            const PictureFlags& flags) {
  const PictureRequest request = parse_picture(flags);
  // The daemon starts while the files are read, unless its warnings would only precede an error.
  const bool found = std::ranges::all_of(
      files, [](const std::string& file) { return ::access(file.c_str(), R_OK) == 0; });
  auto starting = std::async(found ? std::launch::async : std::launch::deferred,
                             [&] { return local(own_daemon(device)); });
  const std::vector<Asset> assets = read_all(files, import_flags);
  const Client scene = starting.get();
  scene.set(render_settings());
  for (const Asset& asset : assets) scene.place(asset);
  save_picture(scene, request, flags.output);
}

}  // namespace oriel::cli
