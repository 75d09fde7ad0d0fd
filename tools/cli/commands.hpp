// What each subcommand does, apart from how its flags are parsed. Failures throw `Error`.
#pragma once

#include <string>
#include <vector>

#include "client_cpp/oriel.hpp"
#include "tools/bench/measure.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::cli {

using Words = std::vector<std::string>;

/// A scene of a daemon, as the flags name it. Each is empty for `connect`'s default.
struct Place {
  std::string address;
  std::string scene;
};

/// A guest replaces nothing of any producer's.
Client connect_as_guest(const Place& place);

/// The scene that `render` shows of these, made with no daemon. Warnings go to stderr.
std::shared_ptr<const SceneVersion> scene_of_files(const Words& files, const ImportFlags& flags);

void load(const Place& place, const Words& files, const ImportFlags& import_flags);
void set(const Place& place, const Words& assignments);
void delete_scene(const Place& place);
void capture(const Place& place, const PictureFlags& flags);
void render(const Words& files, const ImportFlags& import_flags, const std::string& device,
            const PictureFlags& flags);
void info(const std::string& file, const ImportFlags& flags, bool json);
void status(const std::string& address, bool json);
/// Prints a token that is limited to that scene.
void token(const Place& place, bool edit, bool json);
/// Lists the settings whose paths start with `prefix`.
void settings(const std::string& prefix, bool json);
void doctor(const std::string& device);
void benchmark(const Words& workloads, const bench::Options& options, bool json);

}  // namespace oriel::cli
