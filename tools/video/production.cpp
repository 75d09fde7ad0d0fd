#include "tools/video/production.hpp"

#include <fmt/format.h>

#include "client_cpp/import/files.hpp"
#include "client_cpp/session.hpp"
#include "client_cpp/video/encoding.hpp"
#include "protocol/codec.hpp"
#include "protocol/mirror.hpp"
#include "tools/cli/commands.hpp"
#include "tools/video/images.hpp"

namespace oriel::video {
namespace {

namespace fs = std::filesystem;

void refuse_if(bool wrong, const char* flag, const char* reason) {
  if (wrong) throw Error(ErrorCode::invalid_argument, flag, reason);
}

bool has_recording(const RenderFlags& flags) {
  return std::ranges::any_of(flags.files, is_recording);
}

Product product_of(const RenderFlags& flags, const TimeSpan& span) {
  const TimeFlags& given = flags.time;
  const std::string& output = flags.picture.output;
  const bool video = is_video_file(output);
  const bool several = video || span.is_range || ImageNames::has_number(output) || given.fps ||
                       given.speed || given.shard || given.join;
  refuse_if(several && given.time && !span.is_range, "--time",
            "a video or a sequence of images needs A:B, not one time");
  refuse_if(!video && given.crf, "--crf", "is for a .mp4, .mov, .mkv or .webm file");
  return video ? Product::video : several ? Product::images : Product::still;
}

Picture picture_of(cli::PictureFlags flags, Product product) {
  // The flags are checked as they would be for one image.
  if (product == Product::video) flags.output += ".png";
  if (product == Product::images) flags.output = ImageNames(flags.output)[0];
  const auto [framing, options] = cli::parse_picture(flags);
  refuse_if(product == Product::video && options.channels != Channels{Channel::color}, "--channels",
            "a video has colour only; write images for the others");
  return make_picture({}, framing, options);
}

Script script_of(const RenderFlags& flags, Product product) {
  const TimeFlags& given = flags.time;
  Script script{.picture = picture_of(flags.picture, product),
                .track = given.track,
                .speed = given.speed.value_or(1)};
  check_speed(script.speed);
  refuse_if(flags.picture.camera && (given.track || given.camera_path), "--camera",
            "takes the place of --track and --camera-path");
  if (!given.camera_path) return script;
  refuse_if(flags.picture.eye.has_value(), "--camera-path", "takes the place of --eye");
  Framing defaults = script.picture.framing;
  if (given.track && !defaults.target) defaults.target = Point{};
  script.path.emplace(*given.camera_path, defaults);
  return script;
}

std::size_t fingerprint_of(const RenderFlags& flags, const Production& production) {
  const TimeFlags& given = flags.time;
  std::string text(as_text(encode({.body = Capture{production.script.picture}}).joined()));
  const Cue start = (*production.schedule)[0];
  text += fmt::format("{} {} {} {} {} {}\n", production.schedule->size(), start.episode, start.time,
                      production.format.fps, production.script.speed, given.track.value_or(""));
  if (!has_recording(flags)) {
    // Models draw on files that are not named: meshes, textures, and what --package leads to.
    const Packet content = encode({.body = snapshot(*production.footage->at(start).version)});
    for (const Bytes& part : content.parts) {
      text += fmt::format("{}\n", std::hash<std::string_view>{}(as_text(part)));
    }
  }
  std::vector<std::string> inputs = flags.files;
  if (given.camera_path) inputs.push_back(*given.camera_path);
  for (const std::string& file : inputs) {
    text += fmt::format("{} {}\n", fs::file_size(file),
                        fs::last_write_time(file).time_since_epoch().count());
  }
  return std::hash<std::string>{}(text);
}

}  // namespace

bool concerns_time(const RenderFlags& flags) {
  return flags.time != TimeFlags{} || has_recording(flags) || is_video_file(flags.picture.output);
}

std::unique_ptr<RecordedFootage> recorded_footage(const RenderFlags& flags) {
  if (!has_recording(flags)) {
    refuse_if(flags.time.episode.has_value(), "--episode", "is for a recording");
    return nullptr;
  }
  refuse_if(flags.files.size() > 1, "FILE", "a recording is read without other files");
  cli::check_suits_a_recording(flags.import);
  return std::make_unique<RecordedFootage>(flags.files.front());
}

Production::Production(const RenderFlags& flags)
    : output(flags.picture.output),
      format{flags.time.fps.value_or(VideoFormat{}.fps), flags.time.crf} {
  const TimeFlags& given = flags.time;
  TimeSpan span = given.time ? TimeSpan::parse(*given.time) : TimeSpan{};
  product = product_of(flags, span);
  check_fps(format.fps);
  if (product == Product::video) check_can_encode(output, format);
  std::error_code reported_by_the_check;
  if (product == Product::images)
    fs::create_directories(output.parent_path(), reported_by_the_check);
  script = script_of(flags, product);

  if (auto recorded = recorded_footage(flags)) {
    schedule = product == Product::still
                   ? Schedule::still(*recorded, span.start, given.episode)
                   : Schedule::sequence(*recorded, span, given.episode, format.fps, script.speed);
    footage = std::move(recorded);
  } else {
    const double start = span.start.value_or(script.path ? script.path->start() : 0);
    const double end = span.end.value_or(script.path ? script.path->end() : start);
    refuse_if(product != Product::still && end <= start, "--time",
              "models have no time of their own, so give A:B or a --camera-path");
    footage = std::make_unique<StillFootage>(cli::scene_of_files(flags.files, flags.import));
    schedule = Schedule::of({.time = start}, product == Product::still ? start : end, format.fps,
                            script.speed);
  }
  fingerprint = fingerprint_of(flags, *this);
}

std::string Production::part_name(std::uint32_t index, std::uint32_t count) const {
  return fmt::format("shard-{}-of-{}-{:016x}.{}", index, count, fingerprint,
                     product == Product::video ? "nut" : "done");
}

std::vector<std::uint32_t> Production::missing_shards(std::uint32_t count) const {
  std::vector<std::uint32_t> missing;
  for (std::uint32_t index = 0; index < count; ++index) {
    if (schedule->shard(index, count).size() == 0) continue;
    if (!fs::exists(parts_folder() / part_name(index, count))) missing.push_back(index);
  }
  return missing;
}

void check_shard_count(std::uint32_t count, const char* flag) {
  constexpr std::uint32_t kMostShards = 100'000;
  if (count >= 1 && count <= kMostShards) return;
  throw Error(ErrorCode::out_of_range, flag,
              fmt::format("there can be 1 to {} shards, not {}", kMostShards, count));
}

std::string as_ranges(const std::vector<std::uint32_t>& ascending) {
  std::string text;
  for (std::size_t first = 0, last = 0; first < ascending.size(); first = ++last) {
    while (last + 1 < ascending.size() && ascending[last + 1] == ascending[last] + 1) ++last;
    text += fmt::format("{}{}", text.empty() ? "" : ",", ascending[first]);
    if (last > first) text += fmt::format("-{}", ascending[last]);
  }
  return text;
}

}  // namespace oriel::video
