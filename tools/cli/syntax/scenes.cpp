// The commands that edit a scene, and those that print a report.
#include <CLI/CLI.hpp>

#include "tools/cli/syntax/syntax.hpp"

namespace oriel::cli {

void add_edits(CLI::App& app, Arguments& in) {
  CLI::App& loading = add_command(
      app, "load", "Put models, robots or JSON scenes into a daemon's scene",
      {"oriel load arm.urdf --package arm=../arm", "oriel load table.glb props.json --scene lab"},
      [&] { load(in.place, in.words, in.import_flags); });
  add_place(loading, in.place);
  add_files(loading, in);

  CLI::App& setting = add_command(
      app, "set", "Change a scene's settings",
      {"oriel set preset=high sun.direction=-1,0,-2", "oriel set tone.exposure=null    # unset it"},
      [&] { set(in.place, in.words); });
  add_place(setting, in.place);
  setting.add_option("SETTING", in.words, "See `oriel settings`")
      ->type_name("PATH=VALUE")
      ->required();

  CLI::App& deleting = add_command(app, "delete", "Remove a scene from a daemon",
                                   {"oriel delete trial-7"}, [&] { delete_scene(in.place); });
  add_address(deleting, in.place.address);
  deleting.add_option("SCENE", in.place.scene, "`oriel status` lists them")
      ->type_name("")
      ->required();
}

void add_token(CLI::App& app, Arguments& in) {
  CLI::App& command =
      add_command(app, "token", "Print a token, an address and a link that reach only one scene",
                  {"oriel token trial-7", "oriel token trial-7 --edit --json"},
                  [&] { token(in.place, in.edit, in.json); });
  add_address(command, in.place.address);
  command.add_option("SCENE", in.place.scene, "By default the address's")->type_name("");
  command.add_flag("--edit", in.edit, "Let it edit and steer the scene, and not only look");
  command.add_flag("--json", in.json, "Print JSON");
}

void add_reports(CLI::App& app, Arguments& in) {
  CLI::App& diagnostics = add_command(
      app, "status", "Show a daemon's device, scenes, traffic and timings",
      {"oriel status", "oriel status --json"}, [&] { status(in.place.address, in.json); });
  add_address(diagnostics, in.place.address);
  diagnostics.add_flag("--json", in.json, "Print JSON");

  CLI::App& description =
      add_command(app, "info", "Describe a model, a robot, a JSON scene or a recording",
                  {"oriel info arm.urdf", "oriel info part.stl --unit 0.001 --json"},
                  [&] { info(in.file, in.import_flags, in.json); });
  require_file(
      *description.add_option("FILE", in.file, kFileHelp + std::string("; or a .oriel file")));
  add_import_flags(description, in.import_flags);
  description.add_flag("--json", in.json, "Print JSON");

  CLI::App& reference = add_command(app, "settings", "List the settings, with defaults and ranges",
                                    {"oriel settings sun", "oriel settings --json"},
                                    [&] { settings(in.prefix, in.json); });
  reference.add_option("PREFIX", in.prefix, "Only the paths that start with this")->type_name("");
  reference.add_flag("--json", in.json, "Print JSON");

  add_device(add_command(app, "doctor", "List the devices, and check that rendering works",
                         {"oriel doctor", "oriel doctor --device gpu"}, [&] { doctor(in.device); }),
             in.device);
}

}  // namespace oriel::cli
