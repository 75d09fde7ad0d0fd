// The flags that several commands take.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "tools/cli/syntax/syntax.hpp"

namespace oriel::cli {

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      const Words& examples, std::function<void()> run) {
  return *app.add_subcommand(name, description)
              ->footer(fmt::format("Examples:\n  {}", fmt::join(examples, "\n  ")))
              ->callback(std::move(run));
}

void add_address(CLI::App& command, std::string& address) {
  command
      .add_option("--address", address,
                  "oriel://HOST:PORT/SCENE?token=T; by default ORIEL_ADDRESS, or your daemon")
      ->type_name("ADDRESS");
}

void add_place(CLI::App& command, Place& place) {
  add_address(command, place.address);
  command.add_option("--scene", place.scene, "By default the address's, or else `default`")
      ->type_name("NAME");
}

void require_file(CLI::Option& option) {
  option.type_name("")->required()->check([](const std::string& path) {
    std::error_code left_to_the_reader;
    const bool is_folder = std::filesystem::is_directory(path, left_to_the_reader);
    return is_folder ? path + " is a folder: name a file in it" : "";
  });
}

void add_device(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto, gpu, cpu, or an index or UUID from `oriel doctor`")
      ->type_name("DEVICE");
}

CLI::Option& add_repeatable(CLI::App& command, const std::string& flag, const std::string& type,
                            Words& words, const std::string& help) {
  return *command.add_option(flag, words, help)->type_name(type)->allow_extra_args(false);
}

void add_assignments(CLI::App& command, Words& assignments) {
  add_repeatable(command, "--set", "PATH=VALUE", assignments, "Override a setting; repeatable");
}

void add_import_flags(CLI::App& command, ImportFlags& flags) {
  add_repeatable(command, "--package", "NAME=DIR", flags.packages,
                 "Where package://NAME is; repeatable");
  command
      .add_option("--unit", flags.unit,
                  "Metres in one of the model's units; by default its format's")
      ->type_name("METRES");
  command.add_option("--up", flags.up, "The model's up axis, x, y or z; by default its format's")
      ->type_name("AXIS");
  command.add_option("--variant", flags.variant, "One of a glTF model's material variants")
      ->type_name("NAME");
}

void add_files(CLI::App& command, Arguments& in) {
  require_file(*command.add_option("FILE", in.words, kFileHelp));
  add_import_flags(command, in.import_flags);
  // Flags are read in the order in which they were added, so `--layers` replaces these.
  const auto mark_links = [&in] {
    in.import_flags.link_frames = true;
    in.picture.layers = {std::string(kDefaultLayer), std::string(kDebugLayer)};
  };
  command.add_flag_callback("--link-frames", mark_links,
                            "Show a robot's frames and centres of mass, on the layer debug");
}

}  // namespace oriel::cli
