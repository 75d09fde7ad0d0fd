// `view`, `capture`, `render`, `submit` and `export`.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "tools/cli/syntax/syntax.hpp"
#include "tools/cli/window.hpp"

namespace oriel::cli {
namespace {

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

}  // namespace

void add_pictures(CLI::App& app, Arguments& in) {
  add_place(add_command(app, "view", "Show a daemon's scene in a window; H lists its keys",
                        {"oriel view", "oriel view --scene lab"},
                        [&] {
                          view(in.place.scene.empty() ? in.place.address
                                                      : connect_as_guest(in.place).address());
                        }),
            in.place);

  CLI::App& capturing = add_command(
      app, "capture", "Save a picture of a daemon's scene",
      {"oriel capture -o now.png", "oriel capture -o top.jpg --eye -4,2,9 --target 0,0,0",
       "oriel capture -o rgbd.npy --channels color,depth --size 640x480"},
      [&] { capture(in.place, in.picture); });
  add_place(capturing, in.place);
  add_picture_flags(capturing, in.picture);

  CLI::App& rendering =
      add_command(app, "render",
                  "Save a picture or a video of a recording or of models, with no running daemon",
                  {"oriel render scene.json -o figure.png",
                   "oriel render sofa.glb --environment studio.hdr -o sofa.png",
                   "oriel render run.oriel -o run.mp4",
                   "oriel render run.oriel -o slow.mp4 --time 2:4 --speed 0.25 --track base",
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

}  // namespace oriel::cli
