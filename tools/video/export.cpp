#include <fmt/format.h>

#include "client_cpp/session.hpp"
#include "tools/cli/commands.hpp"
#include "tools/video/production.hpp"

namespace oriel::video {
namespace {

VersionPtr scene_to_export(const RenderFlags& flags) {
  const TimeSpan span = flags.time.time ? TimeSpan::parse(*flags.time.time) : TimeSpan{};
  const std::unique_ptr<RecordedFootage> footage = recorded_footage(flags);
  if (span.is_range || (span.start && !footage)) {
    throw Error(ErrorCode::invalid_argument, "--time", "takes one moment of a recording");
  }
  if (!footage) return cli::scene_of_files(flags.files, flags.import);
  VersionPtr version =
      footage->at(Schedule::still(*footage, span.start, flags.time.episode)[0]).version;
  for (const std::string& warning : footage->warnings()) warn(warning);
  return version;
}

}  // namespace

void export_scene(const RenderFlags& flags) {
  const Picture picture = cli::parse_export(flags.picture);
  const Exported exported = export_povray(*scene_to_export(flags), picture, flags.picture.output);
  for (const std::string& warning : exported.warnings) warn("warning: " + warning);
  for (const auto& path : exported.files) fmt::print("{}\n", path.string());
}

}  // namespace oriel::video
