#include "tools/cli/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "client_cpp/color/cube_file.hpp"
#include "client_cpp/image_files/image_files.hpp"
#include "client_cpp/import/environment_file.hpp"
#include "client_cpp/povray/export.hpp"
#include "client_cpp/session.hpp"
#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/text.hpp"

namespace oriel::cli {
namespace {

constexpr std::string_view kEnvironmentImage = "environment.image";
constexpr std::string_view kLut = "color_grade.lut";

template <class Numbers>
Numbers parse_numbers(const char* flag, const std::string& text, std::string_view separators,
                      std::string_view expected) {
  Numbers numbers{};
  std::istringstream stream(text);
  // A stream would wrap a negative number around.
  bool valid = std::is_signed_v<typename Numbers::value_type> || text.find('-') == text.npos;
  char next = 0;
  for (std::size_t i = 0; valid && i < numbers.size(); ++i) {
    if (i > 0) valid = stream >> next && separators.find(next) != separators.npos;
    valid = valid && stream >> numbers[i];
  }
  if (!valid || stream >> next) {
    throw Error(ErrorCode::invalid_argument, flag,
                fmt::format("expected {}, not {}", expected, in_quotes(text)));
  }
  return numbers;
}

std::optional<Point> parse_point(const char* flag, const std::optional<std::string>& text) {
  if (!text) return {};
  return parse_numbers<Point>(flag, *text, ",", "X,Y,Z, such as 4,-4,3");
}

ImageFormat format_of(const std::string& output) {
  try {
    return image_format(output);
  } catch (const Error& error) {
    throw Error(error.code(), error.path(),
                error.reason() +
                    "; for a video, `oriel render` turns a recording into a .mp4, .mov, .mkv or "
                    ".webm file");
  }
}

Channels parse_channels(const PictureFlags& flags) {
  const ImageFormat format = format_of(flags.output);
  if (flags.channels.empty()) {
    return {format == ImageFormat::exr ? Channel::linear : Channel::color};
  }
  Channels channels;
  for (const std::string& name : flags.channels) channels.add(parse_channel(name));
  return channels;
}

std::optional<std::string> file_for(std::string_view path, const std::string& assignment) {
  const std::string start = std::string(path) + "=";
  if (!assignment.starts_with(start)) return {};
  std::string file = assignment.substr(start.size());
  if (file.empty() || file == "null" || file == "none") return {};
  return file;
}

Framing parse_framing(const PictureFlags& flags) {
  Framing framing{.fov = flags.fov.value_or(Framing{}.fov),
                  .eye = parse_point("--eye", flags.eye),
                  .target = parse_point("--target", flags.target),
                  .world = flags.world};
  if (flags.size) {
    framing.size = parse_numbers<ImageSize>("--size", *flags.size, "xX", "WxH, such as 1280x720");
  }
  if (flags.camera) {
    check_name(*flags.camera, "--camera");
    if (flags.eye || flags.target || flags.fov) {
      throw Error(ErrorCode::invalid_argument, "--camera",
                  "takes the place of --eye, --target and --fov");
    }
    framing.camera = *flags.camera;
  }
  validate(framing);
  return framing;
}

Patch parse_picture_settings(const PictureFlags& flags) {
  Patch settings = parse_settings(flags.assignments);
  if (flags.preset) {
    settings.emplace("preset", checked(settings_fields().at("preset"), *flags.preset));
  }
  if (flags.environment) settings.emplace(kEnvironmentImage, read_environment(*flags.environment));
  return settings;
}

}  // namespace

ImportOptions parse_import(const ImportFlags& flags) {
  ImportOptions options{.unit = flags.unit, .variant = flags.variant, .frames = flags.link_frames};
  if (flags.up) options.up = parse_up_axis(*flags.up);
  for (const std::string& package : flags.packages) {
    const std::size_t equals = package.find('=');
    if (equals == package.npos || equals == 0 || equals + 1 == package.size()) {
      throw Error(ErrorCode::invalid_argument, "--package",
                  "expected NAME=DIR, not " + in_quotes(package));
    }
    options.packages[package.substr(0, equals)] = package.substr(equals + 1);
  }
  return options;
}

void check_suits_a_recording(const ImportFlags& flags) {
  if (flags.packages.empty() && !flags.unit && !flags.up && flags.variant.empty() &&
      !flags.link_frames) {
    return;
  }
  throw Error(
      ErrorCode::invalid_argument, "FILE",
      "--package, --unit, --up, --variant and --link-frames are for models, not for a recording");
}

PictureRequest parse_picture(const PictureFlags& flags) {
  const Framing framing = parse_framing(flags);
  CaptureOptions options{.channels = parse_channels(flags)};
  check_can_save(flags.output, options.channels);
  options.settings = parse_picture_settings(flags);
  if (!flags.layers.empty()) options.layers = flags.layers;
  return {framing, options};
}

Picture parse_export(const PictureFlags& flags) {
  check_can_export(flags.output);
  const Framing framing = parse_framing(flags);
  CaptureOptions options{.settings = parse_picture_settings(flags)};
  if (!flags.layers.empty()) options.layers = flags.layers;
  return make_picture({}, framing, options);
}

Patch parse_settings(const std::vector<std::string>& assignments) {
  Patch settings;
  for (const std::string& assignment : assignments) {
    if (const auto file = file_for(kEnvironmentImage, assignment)) {
      settings[std::string(kEnvironmentImage)] = read_environment(*file);
      continue;
    }
    if (const auto file = file_for(kLut, assignment)) {
      settings[std::string(kLut)] = read_cube(*file);
      continue;
    }
    auto [path, value] = parse_assignment(settings_fields(), assignment);
    settings[path] = std::move(value);
  }
  return settings;
}

LocalOptions own_daemon(const std::string& device) {
  return {.device = device, .executable = std::filesystem::read_symlink("/proc/self/exe")};
}

}  // namespace oriel::cli
