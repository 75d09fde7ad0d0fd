// The commands that change a scene or take its picture.
#include <fmt/format.h>

#include "client_cpp/image_files/image_files.hpp"
#include "tools/cli/commands.hpp"

namespace oriel::cli {
namespace {

/// The files go into one step, so a mistake in the last leaves the scene as it was.
void load_all(const Client& scene, const Words& files) {
  for (const std::string& file : files) scene.load(file);
}

/// Returns only once the daemon has taken the edits.
void apply_edits(const Client& scene) {
  scene.commit();
  scene.flush();
}

void save_picture(const Client& scene, const PictureRequest& request, const std::string& output) {
  const Frame frame = scene.capture(request.framing, request.options);
  for (const auto& path : save_frames(output, {&frame, 1})) fmt::print("{}\n", path.string());
}

}  // namespace

Client connect_as_guest(const std::string& address) {
  return connect({.address = address, .producer = kGuest});
}

void load(const std::string& address, const Words& files) {
  const Client scene = connect_as_guest(address);
  load_all(scene, files);
  apply_edits(scene);
}

void set(const std::string& address, const Words& assignments) {
  const Patch settings = parse_settings(assignments);
  const Client scene = connect_as_guest(address);
  scene.set(settings);
  apply_edits(scene);
}

void capture(const std::string& address, const PictureFlags& flags) {
  const PictureRequest request = parse_picture(flags);
  save_picture(connect_as_guest(address), request, flags.output);
}

void render(const Words& files, const std::string& device, const PictureFlags& flags) {
  const PictureRequest request = parse_picture(flags);
  const Client scene = local(own_daemon(device));
  scene.set({{"preset", "high"}});  // first, so that a file can name another
  load_all(scene, files);
  save_picture(scene, request, flags.output);
}

}  // namespace oriel::cli
