// The command line: names, help and exit status. This is the only file that includes CLI11.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>

#include "protocol/text.hpp"
#include "server/server.hpp"
#include "tools/bench/large.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/window.hpp"
#include "tools/video/flags.hpp"

namespace oriel::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kBadUsage = 2;
constexpr const char* kFileHelp =
    "glTF, GLB, OBJ, DAE, STL, PLY, FBX, URDF, POV-Ray materials in XML, or a JSON scene";

/// What the flags of every subcommand are parsed into.
struct Arguments {
  std::string address;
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

void add_device(CLI::App& command, std::string& device) {
  command.add_option("--device", device, "auto, gpu, cpu, or an index or UUID from `oriel doctor`")
      ->type_name("DEVICE");
}

/// Each use of the flag takes one word, so that it cannot swallow a file name.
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
  command.add_option("FILE", in.words, kFileHelp)->type_name("")->required();
  add_import_flags(command, in.import_flags);
}

/// What the picture shows, whatever form it takes.
void add_view_flags(CLI::App& command, PictureFlags& flags, const char* output_help) {
  const auto add = [&](const char* flag, const char* type, auto& value, const char* help) {
    return command.add_option(flag, value, help)->type_name(type);
  };
  add("-o,--output", "OUT", flags.output, output_help)->required();
  add("--size", "WxH", flags.size, "Pixels; by default 1280x720");
  add("--eye", "X,Y,Z", flags.eye, "Where the camera is; by default it frames the scene");
  add("--target", "X,Y,Z", flags.target, "What it looks at; by default the scene's middle");
  add("--fov", "DEGREES", flags.fov, "The vertical field of view; by default 45");
  add("--camera", "NAME", flags.camera, "One of the scene's cameras, in place of those three");
  add("--world", "INDEX", flags.world, "The world that it sees; by default 0");
  add("--preset", "NAME", flags.preset, "fast, balanced, high or ultra");
  add("--environment", "FILE", flags.environment, "An equirectangular HDR or EXR image as light");
  add_assignments(command, flags.assignments);
  add_repeatable(command, "--layers", "L,...", flags.layers,
                 "Show only these; by default all but debug and collision")
      .delimiter(',');
}

void add_picture_flags(CLI::App& command, PictureFlags& flags) {
  add_view_flags(command, flags, "A .png, .jpg, .exr or .npy file");
  add_repeatable(command, "--channels", "C,...", flags.channels,
                 "color, linear, depth, id, label, normal; several go to OUT.CHANNEL.EXT")
      .delimiter(',');
}

void add_access_flags(CLI::App& command, ServeOptions& options) {
  const auto read_mode = [&options](const std::string& mode) {
    options.tls = mode == "on" ? TlsMode::on : mode == "off" ? TlsMode::off : TlsMode::automatic;
  };
  command
      .add_option_function<std::string>("--tls", read_mode,
                                        "By default auto: required of all but loopback's peers")
      ->check(CLI::IsMember({"auto", "on", "off"}))
      ->type_name("MODE");
  command
      .add_option("--certificate", options.certificate, "Your own, as PEM; by default one is made")
      ->type_name("FILE");
  command.add_option("--key", options.key, "Its private key, if that is in another file")
      ->type_name("FILE");
  add_repeatable(command, "--allow-host", "NAME", options.allowed_hosts,
                 "A name that browsers use without TLS; repeatable");
}

void add_daemon_flags(CLI::App& command, ServeOptions& options, bool& window) {
  command
      .add_option("--listen", options.listen,
                  "By default 127.0.0.1:7411, or a free port. Port 0 picks one")
      ->type_name("HOST:PORT");
  add_device(command, options.device);
  command.add_flag("--window", window, "Show the scene in a window; closing it stops the daemon");
  command
      .add_option("--address-file", options.address_file, "Write the addresses there once ready")
      ->type_name("FILE");
  command.add_option("--token-file", options.token_file, "Holds the edit token; made if missing")
      ->type_name("FILE");
  add_access_flags(command, options);
  command.add_flag("--private", options.is_private,
                   "For a parent process: print the addresses, and stop when stdin ends");
}

void add_render_flags(CLI::App& command, Arguments& in) {
  add_files(command, in);
  add_picture_flags(command, in.picture);
  add_device(command, in.device);
  command.get_option("FILE")->description(fmt::format("A recording; or {}", kFileHelp));
  command.get_option("--output")
      ->description(
          "A .png, .jpg, .exr or .npy file, with %05d for a frame's number; or a .mp4, .mov, .mkv "
          "or .webm video");
  const auto add = [&](const char* flag, const char* type, auto& value, const char* help) {
    command.add_option(flag, value, help)->type_name(type)->group("Time");
  };
  video::TimeFlags& flags = in.time;
  add("--time", "T|A:B", flags.time, "Simulation seconds, without B; by default the end, or all");
  add("--episode", "N", flags.episode, "By default the first that has those times");
  add("--fps", "N", flags.fps, "Frames in a second of video; by default 30");
  add("--speed", "X", flags.speed, "Simulated seconds in a second of video; 0.1 is slow motion");
  add("--track", "NODE", flags.track, "Follow it, or NODE[INDEX]; the camera is measured from it");
  add("--camera-path", "FILE", flags.camera_path, "The camera's keyframes, as JSON");
  add("--crf", "N", flags.crf, "A video's quality, from 1 to 51; lower is finer and larger");
}

video::RenderFlags render_flags(const Arguments& in) {
  return {in.words, in.import_flags, in.device, in.picture, in.time};
}

void add_submit(CLI::App& app, Arguments& in) {
  constexpr const char* kGroup = "Slurm";
  CLI::App& command = add_command(
      app, "submit", "Have Slurm render a video or images in shards, and join them",
      {"oriel submit run.oriel -o run.mp4 --shards 40 --device gpu --sbatch=--account=lab"}, [&] {
        Words words;
        for (const CLI::Option* option : app.get_subcommand("submit")->get_options()) {
          for (const std::string& value : option->results()) {
            if (option->get_group() == kGroup || value.empty()) continue;
            words.push_back(option->get_positional() ? value : option->get_name() + "=" + value);
          }
        }
        video::submit(render_flags(in), words, in.slurm);
      });
  add_render_flags(command, in);
  command.add_option("--shards", in.slurm.shards, "Tasks in the job array; by default 8")
      ->type_name("N")
      ->group(kGroup);
  const auto add = [&](const char* flag, Words& options, const char* help) {
    add_repeatable(command, flag, "OPTION", options, help).group(kGroup);
  };
  add("--sbatch", in.slurm.both, "An option of sbatch, for both jobs; repeatable");
  add("--shard-sbatch", in.slurm.array, "The same, for the shards only");
  add("--join-sbatch", in.slurm.join, "The same, for the join only");
}

void add_serve(CLI::App& app, ServeOptions& options, bool& window) {
  CLI::App& command = add_command(
      app, "serve", "Run a render daemon until Ctrl-C or SIGTERM",
      {"oriel serve", "oriel serve --listen 127.0.0.1:0 --device gpu --address-file oriel.json"},
      [&] { window ? serve_with_window(options) : serve(options); });
  add_daemon_flags(command, options, window);
  command.add_option("--record", options.record, "Record each scene to DIR/SCENE.oriel")
      ->type_name("DIR");
}

void add_replay(CLI::App& app, ServeOptions& options, bool& window) {
  CLI::App& command = add_command(
      app, "replay", "Serve a recording, in which each viewer has a timeline of their own",
      {"oriel replay run.oriel", "oriel replay run.oriel --window"},
      [&] { window ? serve_with_window(options) : serve(options); });
  command.add_option("FILE", options.replay, "A .oriel file")->type_name("")->required();
  add_daemon_flags(command, options, window);
}

void add_sharing_flags(CLI::App& command, ServeOptions& options) {
  command
      .add_option("--follow", options.follow, "Be a replica of that daemon, with its edit token")
      ->type_name("ADDRESS");
  const auto add = [&](const char* flag, std::optional<std::uint64_t>& bytes, const char* help) {
    const auto read = [flag, &bytes](const std::string& text) { bytes = parse_bytes(flag, text); };
    command.add_option_function<std::string>(flag, read, help)->type_name("SIZE");
  };
  add("--scene-memory", options.scene_memory,
      "Each scene's quota, such as 4G; by default half the machine's");
  add("--total-memory", options.total_memory,
      "That of all scenes; by default three quarters of it");
}

void add_edits(CLI::App& app, Arguments& in) {
  CLI::App& loading = add_command(
      app, "load", "Put models, robots or JSON scenes into a daemon's scene",
      {"oriel load examples/still_life.json", "oriel load arm.urdf --package arm=../arm"},
      [&] { load(in.address, in.words, in.import_flags); });
  add_address(loading, in.address);
  add_files(loading, in);

  CLI::App& setting = add_command(
      app, "set", "Change a scene's settings",
      {"oriel set preset=high sun.direction=-1,0,-2", "oriel set tone.exposure=null    # unset it"},
      [&] { set(in.address, in.words); });
  add_address(setting, in.address);
  setting.add_option("SETTING", in.words, "See `oriel settings`")
      ->type_name("PATH=VALUE")
      ->required();

  CLI::App& deleting =
      add_command(app, "delete", "Remove a scene from a daemon", {"oriel delete trial-7"},
                  [&] { delete_scene(in.address, in.file); });
  add_address(deleting, in.address);
  deleting.add_option("SCENE", in.file, "By default the address's")->type_name("");
}

void add_token(CLI::App& app, Arguments& in) {
  CLI::App& command =
      add_command(app, "token", "Print a token, an address and a link that reach only one scene",
                  {"oriel token trial-7", "oriel token trial-7 --edit --json"},
                  [&] { token(in.address, in.file, in.edit, in.json); });
  add_address(command, in.address);
  command.add_option("SCENE", in.file, "By default the address's")->type_name("");
  command.add_flag("--edit", in.edit, "Let it edit and steer the scene, and not only look");
  command.add_flag("--json", in.json, "Print JSON");
}

void add_pictures(CLI::App& app, Arguments& in) {
  add_address(add_command(app, "view", "Show a daemon's scene in a window; H lists its keys",
                          {"oriel view", "oriel view --address oriel://127.0.0.1:7411/lab"},
                          [&] { view(in.address); }),
              in.address);

  CLI::App& capturing = add_command(
      app, "capture", "Save a picture of a daemon's scene",
      {"oriel capture -o now.png", "oriel capture -o top.jpg --eye -4,2,9 --target 0,0,0",
       "oriel capture -o rgbd.npy --channels color,depth --size 640x480"},
      [&] { capture(in.address, in.picture); });
  add_address(capturing, in.address);
  add_picture_flags(capturing, in.picture);

  CLI::App& rendering =
      add_command(app, "render",
                  "Save a picture or a video of a recording or of models, with no running daemon",
                  {"oriel render examples/still_life.json -o figure.png",
                   "oriel render sofa.glb --environment studio.hdr -o sofa.png",
                   "oriel render run.oriel -o run.mp4 --time 2:4 --speed 0.25 --track base",
                   "oriel render arm.urdf -o cutout.png --set background.mode=transparent"},
                  [&] {
                    if (video::concerns_time(render_flags(in)))
                      return video::render(render_flags(in));
                    render(in.words, in.import_flags, in.device, in.picture);
                  });
  add_render_flags(rendering, in);
  rendering.add_option("--shard", in.time.shard, "Draw only the I-th of N runs of frames, from 0")
      ->type_name("I/N")
      ->group("Time");
  rendering.add_option("--join", in.time.join, "Make the video from its N shards")
      ->type_name("N")
      ->group("Time");
  rendering.add_flag("--mark", in.time.mark)->group("");  // hidden
  add_submit(app, in);
}

void add_export(CLI::App& app, Arguments& in) {
  CLI::App& command = add_command(
      app, "export", "Write models, scenes or a recorded moment for the POV-Ray ray tracer",
      {"oriel export arm.urdf -o arm.pov --eye 2,-2,1", "povray +W1280 +H720 +A arm.pov"},
      [&] { video::export_scene(render_flags(in)); });
  add_files(command, in);
  add_view_flags(command, in.picture, "A .pov file");
  command.add_option("--time", in.time.time, "Of a recording; by default its end")->type_name("T");
  command.add_option("--episode", in.time.episode, "Of a recording")->type_name("N");
}

void add_reports(CLI::App& app, Arguments& in) {
  CLI::App& diagnostics =
      add_command(app, "status", "Show a daemon's device, scenes, traffic and timings",
                  {"oriel status", "oriel status --json"}, [&] { status(in.address, in.json); });
  add_address(diagnostics, in.address);
  diagnostics.add_flag("--json", in.json, "Print JSON");

  CLI::App& description =
      add_command(app, "info", "Describe a model, a robot, a JSON scene or a recording",
                  {"oriel info arm.urdf", "oriel info part.stl --unit 0.001 --json"},
                  [&] { info(in.file, in.import_flags, in.json); });
  description.add_option("FILE", in.file, kFileHelp + std::string("; or a .oriel file"))
      ->type_name("")
      ->required();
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

void add_bench(CLI::App& app, Arguments& in) {
  CLI::App& command = add_command(app, "bench", "Time standard workloads against a private daemon",
                                  {"oriel bench", "oriel bench pile_10k --msaa 4 --png pictures",
                                   "ORIEL_SHARED_MEMORY=0 oriel bench sensors_64 --json"},
                                  [&] { benchmark(in.words, in.bench, in.json); });
  command
      .add_option(
          "WORKLOAD", in.words,
          fmt::format("By default all: {}; and on a GPU, {}", fmt::join(bench::kWorkloads, ", "),
                      fmt::join(bench::kLargeWorkloads, ", ")))
      ->type_name("");
  command.add_flag("--json", in.json, "Print one line of JSON for each workload");
  command.add_option("--msaa", in.bench.msaa, "Samples in a pixel")->type_name("N");
  command.add_option("--png", in.bench.picture_folder, "Save the timed pictures there")
      ->type_name("DIR");
  command.add_option("--seconds", in.bench.seconds, "How long to time each; by default 3")
      ->type_name("S");
  command.add_option("--fraction", in.bench.fraction, "Shrink the large workloads to this share")
      ->type_name("F");
  command.add_option("--robot", in.bench.robot, "The URDF of the workload `robot`")
      ->type_name("FILE");
  command
      .add_option("--gigabytes", in.bench.gigabytes, "Make the recordings this large, in TMPDIR")
      ->type_name("GB");
  add_device(command, in.bench.device);
  add_assignments(command, in.bench.assignments);
  command.add_flag(bench::kFirstFrameFlag, in.bench.first_frame)->group("");  // hidden
}

/// A misplaced address is repeated in the complaint, which may end up in a job's log.
std::string without_tokens(std::string text) {
  constexpr std::string_view kKey = "token=";
  for (auto at = text.find(kKey); at != std::string::npos; at = text.find(kKey, at)) {
    at += kKey.size();
    text.replace(at, text.find_first_of("& ", at) - at, "...");
  }
  return text;
}

/// CLI11 would only say that a command is missing.
std::string usage_error(CLI::App& app, const CLI::ParseError& error) {
  if (!app.get_subcommands().empty()) {
    return fmt::format("{}; see `oriel {} --help`", printable(without_tokens(error.what()), 400),
                       app.get_subcommands().front()->get_name());
  }
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (app.remaining().empty()) return fmt::format("give a command: {}", fmt::join(names, ", "));
  const std::string word = without_tokens(app.remaining().front());
  const std::string hint = suggestion(word, names);
  return fmt::format("{} is not a command{}", in_quotes(word),
                     hint.empty() ? "; see `oriel --help`" : hint);
}

int run(int argc, char** argv) {
  CLI::App app("Oriel renders what a simulation sends it.", "oriel");
  app.set_version_flag("--version", "oriel " ORIEL_VERSION);
  app.footer(
      "Examples:\n  oriel serve\n  oriel capture -o now.png\n"
      "  oriel render --help    # every command has help of its own");
  app.require_subcommand(1);
  Arguments arguments;
  add_serve(app, arguments.serve, arguments.window);
  add_replay(app, arguments.serve, arguments.window);
  add_sharing_flags(*app.get_subcommand("serve"), arguments.serve);
  add_edits(app, arguments);
  add_pictures(app, arguments);
  add_export(app, arguments);
  add_reports(app, arguments);
  add_token(app, arguments);
  add_bench(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    fmt::print(stderr, "oriel: {}\n", usage_error(app, error));
    return kBadUsage;
  }
  if (std::fflush(stdout) != 0) throw fmt::system_error(errno, "cannot write the output");
  return 0;
}

}  // namespace
}  // namespace oriel::cli

int main(int argc, char** argv) {
  try {
    return oriel::cli::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "oriel: %s\n", error.what());
    return oriel::cli::kFailed;
  }
}
