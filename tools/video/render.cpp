// Draws a production's frames. While the device has one, another thread reads and interpolates the
// next, and the last is read back and encoded.
#include <fmt/format.h>

#include <atomic>
#include <csignal>

#include "client_cpp/image_files/image_files.hpp"
#include "client_cpp/session.hpp"
#include "client_cpp/video/encoding.hpp"
#include "protocol/address.hpp"
#include "protocol/discovery.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/parsing.hpp"
#include "protocol/scene_queries.hpp"
#include "protocol/text.hpp"
#include "tools/video/images.hpp"
#include "tools/video/production.hpp"
#include "tools/video/progress.hpp"

namespace oriel::video {
namespace {

std::atomic<bool> stop_was_asked = false;

/// So that Ctrl-C and `scancel` leave no half-written file. A second signal ends the process.
void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { stop_was_asked = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

void check_not_stopped() {
  if (stop_was_asked) throw Error(ErrorCode::io, "", "interrupted");
}

void until_stopped(const std::function<void()>& slice) {
  check_not_stopped();
  slice();
}

struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  static Shard parse(const std::string& text) {
    const auto index = parse_number<std::uint32_t>(split(text, '/').first);
    const auto count = parse_number<std::uint32_t>(split(text, '/').second);
    if (!index || !count || *index >= *count) {
      throw Error(ErrorCode::invalid_argument, "--shard",
                  "expected I/N, with I from 0 to N - 1, not " + in_quotes(text));
    }
    check_shard_count(*count, "--shard");
    return {*index, *count};
  }
};

/// The pixels lie in the renderer's memory, so whoever keeps them must end before it does.
void draw_frames(Renderer& renderer, Director& director, FrameRange range, bool is_still,
                 const std::function<void(std::uint64_t, Frame)>& take) {
  const auto start_reading = [&](std::uint64_t frame) {
    return std::async(std::launch::async, [&director, frame] { return director.job(frame); });
  };
  std::optional<ProgressBar> progress;
  if (!is_still) progress.emplace(range.size());
  DivergenceLog divergence;
  std::deque<Frame> drawing;
  std::uint64_t taken = range.first;
  const auto collect = [&] {
    drawing.front().images = std::move(renderer.collect().images.front());
    take(taken++, std::move(drawing.front()));
    drawing.pop_front();
    if (progress) progress->add_frame();
  };

  std::future<RenderJob> next = start_reading(range.first);
  for (std::uint64_t frame = range.first; frame < range.end; ++frame) {
    check_not_stopped();
    const RenderJob job = next.get();
    if (frame + 1 < range.end) next = start_reading(frame + 1);
    if (is_still) check_not_diverged(*job.version, job.cameras);
    divergence.note(diverged_bodies(*job.version, job.cameras), job.version->time);
    renderer.submit(job);
    drawing.push_back({.camera = job.cameras.front()});
    if (drawing.size() > 1) collect();
  }
  collect();
}

void make_frames(Production& production, const RenderFlags& flags, const Shard& shard) {
  const FrameRange range = production.schedule->shard(shard.index, shard.count);
  if (range.size() == 0) return;
  const bool is_video = production.product == Product::video;
  if (is_video) check_has_ffmpeg();
  check_limits(production.script.picture, Limits::configured());
  Director director(production.script, *production.footage, *production.schedule);
  std::filesystem::path part;
  if (flags.time.shard && (is_video || flags.time.mark)) {
    std::filesystem::create_directories(production.parts_folder());
    part = production.parts_folder() / production.part_name(shard.index, shard.count);
  }

  Renderer renderer({.device = flags.device, .cache = cache_directory()});
  if (!renderer.device().warning.empty()) warn("warning: " + renderer.device().warning);
  if (production.product == Product::still) {
    draw_frames(renderer, director, range, true, [&](std::uint64_t, const Frame& frame) {
      for (const auto& path : save_frames(production.output, {&frame, 1})) {
        fmt::print("{}\n", path.string());
      }
    });
  } else if (is_video) {
    VideoEncoding encoding(production.output, production.format, until_stopped, part);
    draw_frames(renderer, director, range, false, [&](std::uint64_t, const Frame& frame) {
      encoding.write(frame.image(Channel::color), {frame.camera.width, frame.camera.height});
    });
    encoding.finish();
    fmt::print("{}\n", (part.empty() ? production.output : part).string());
  } else {
    const ImageNames names(production.output);
    ImageSaver saver;
    draw_frames(renderer, director, range, false, [&](std::uint64_t number, Frame frame) {
      saver.save(names[number], std::move(frame));
    });
    saver.finish();
    StagedFiles mark;
    if (!part.empty()) mark.add(part, "");
    mark.publish();
    fmt::print("{} to {}\n", names[range.first].string(), names[range.end - 1].string());
  }
}

void join_shards(const Production& production, std::uint32_t count, bool marked) {
  check_shard_count(count, "--join");
  if (production.product != Product::video && !marked) {
    throw Error(ErrorCode::invalid_argument, "--join", "shards of images need no joining");
  }
  const std::filesystem::path folder = production.parts_folder();
  if (const auto missing = production.missing_shards(count); !missing.empty()) {
    throw Error(ErrorCode::io, "--join",
                fmt::format("{} lacks shard {} of {}, for these flags and files as they now are; "
                            "run what is missing, or submit again",
                            printable(folder.string()), as_ranges(missing), count));
  }
  if (production.product == Product::video) {
    std::vector<std::string> parts;
    for (std::uint32_t index = 0; index < count; ++index) {
      if (production.schedule->shard(index, count).size() == 0) continue;
      parts.push_back(production.part_name(index, count));
    }
    join_parts(folder, parts, production.output, production.format, until_stopped);
  }
  // With what killed shards and earlier attempts have left, but nothing of anybody else's.
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.starts_with("shard-") || name.starts_with(".oriel-")) std::filesystem::remove(entry);
  }
  ::rmdir(folder.c_str());
  fmt::print("{}\n", production.output.string());
}

}  // namespace

void render(const RenderFlags& flags) {
  const Shard shard = flags.time.shard ? Shard::parse(*flags.time.shard) : Shard{};
  if (flags.time.shard && flags.time.join) {
    throw Error(ErrorCode::invalid_argument, "--join", "comes after the shards, not with --shard");
  }
  Production production(flags);
  catch_stop_signals();
  if (flags.time.join) return join_shards(production, *flags.time.join, flags.time.mark);
  make_frames(production, flags, shard);
  for (const std::string& warning : production.footage->warnings()) warn(warning);
}

}  // namespace oriel::video
