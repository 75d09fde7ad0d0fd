// What each subcommand does, apart from how its flags are parsed. Failures throw `Error`.
#pragma once

#include <string>
#include <vector>

#include "client_cpp/oriel.hpp"
#include "tools/bench/measure.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::cli {

using Words = std::vector<std::string>;

/// A guest replaces nothing of any producer's.
Client connect_as_guest(const std::string& address);

/// Warnings go to stderr.
std::vector<Asset> read_all(const Words& files, const ImportFlags& flags);
/// With the preset that `render` gives models.
void place_for_render(const Client& scene, const std::vector<Asset>& assets);

void load(const std::string& address, const Words& files, const ImportFlags& import_flags);
void set(const std::string& address, const Words& assignments);
/// With no name, the address's scene.
void delete_scene(const std::string& address, const std::string& name);
void capture(const std::string& address, const PictureFlags& flags);
void render(const Words& files, const ImportFlags& import_flags, const std::string& device,
            const PictureFlags& flags);
void info(const std::string& file, const ImportFlags& flags, bool json);
void status(const std::string& address, bool json);
/// Prints a token that is limited to that scene or, with no name, to the address's.
void token(const std::string& address, const std::string& scene, bool edit, bool json);
/// Lists the settings whose paths start with `prefix`.
void settings(const std::string& prefix, bool json);
void doctor(const std::string& device);
void benchmark(const Words& workloads, const bench::Options& options, bool json);

}  // namespace oriel::cli
