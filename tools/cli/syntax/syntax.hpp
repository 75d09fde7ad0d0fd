// The commands' names, flags and help. Only this folder and main.cpp include CLI11.
#pragma once

#include <functional>
#include <string>

#include "server/server.hpp"
#include "tools/cli/commands.hpp"
#include "tools/video/flags.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace oriel::cli {

inline constexpr const char* kFileHelp =
    "glTF, GLB, OBJ, DAE, STL, PLY, FBX, URDF, POV-Ray materials in XML, or a JSON scene";

/// What the flags of every subcommand are parsed into.
struct Arguments {
  Place place;
  std::string device = "auto";
  bool json = false;
  bool edit = false;
  Words words;
  std::string prefix;
  ServeOptions serve;
  bool window = false;
  std::string file;
  ImportFlags import_flags;
  PictureFlags picture;
  video::TimeFlags time;
  video::SlurmFlags slurm;
  bench::Options bench;
};

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      const Words& examples, std::function<void()> run);
/// Each use of the flag takes one word, so that it cannot swallow a file name.
CLI::Option& add_repeatable(CLI::App& command, const std::string& flag, const std::string& type,
                            Words& words, const std::string& help);
void add_address(CLI::App& command, std::string& address);
/// `--address` and `--scene`.
void add_place(CLI::App& command, Place& place);
/// Makes a positional argument a required file, which may not be a folder.
void require_file(CLI::Option& option);
void add_device(CLI::App& command, std::string& device);
void add_assignments(CLI::App& command, Words& assignments);
void add_import_flags(CLI::App& command, ImportFlags& flags);
void add_files(CLI::App& command, Arguments& in);

// Each of these adds commands, which refer to the arguments until `app` has parsed and run one.
void add_serve(CLI::App& app, ServeOptions& options, bool& window);
void add_replay(CLI::App& app, ServeOptions& options, bool& window);
void add_edits(CLI::App& app, Arguments& in);
void add_pictures(CLI::App& app, Arguments& in);
void add_export(CLI::App& app, Arguments& in);
void add_reports(CLI::App& app, Arguments& in);
void add_token(CLI::App& app, Arguments& in);
void add_bench(CLI::App& app, Arguments& in);

}  // namespace oriel::cli
