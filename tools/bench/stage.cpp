#include "tools/bench/stage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "client_cpp/image_files/image_files.hpp"
#include "protocol/field_table.hpp"
#include "tools/cli/flags.hpp"

namespace oriel::bench {
namespace {

Bytes tile(const std::vector<Frame>& frames, std::size_t channel, std::size_t side) {
  const std::size_t rows = frames[0].camera.height;
  const std::size_t row_bytes = frames[0].images[channel].size() / rows;
  std::vector<std::byte> sheet(side * side * rows * row_bytes);
  for (std::size_t i = 0; i < frames.size() && row_bytes > 0; ++i) {
    for (std::size_t y = 0; y < rows; ++y) {
      std::memcpy(&sheet[((i / side * rows + y) * side + i % side) * row_bytes],
                  &frames[i].images[channel][y * row_bytes], row_bytes);
    }
  }
  return Bytes(std::move(sheet));
}

}  // namespace

Patch settings_of(const Options& options) {
  Patch settings = cli::parse_settings(options.assignments);
  if (options.msaa != 0) settings["msaa.samples"] = options.msaa;
  return checked(settings_fields(), settings);
}

Stage::Stage(std::string_view workload, const Options& options)
    : scene_(local(cli::own_daemon(options.device))) {
  if (std::ranges::count(kLargeWorkloads, workload) != 0) {
    advance_ = add_large_workload(scene_, workload, options.fraction);
    scene_.set(settings_of(options));
    return;
  }
  workload_ = make_workload(workload);
  scene_.set(workload_.settings);
  scene_.set(settings_of(options));
  scene_.add("ground", Plane({workload_.ground, workload_.ground}), {.color = {0.6, 0.6, 0.6}});
  for (const Group& group : workload_.groups) {
    nodes_.push_back(scene_.add(fmt::format("bodies_{}", nodes_.size()), group.shape,
                                {.count = group.rgb.size() / 3}));
    nodes_.back().set_colors(group.rgb);
  }
}

void Stage::pose() {
  const std::size_t k = steps_++ % kPoseFrames;
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    nodes_[i].set_poses({.xyz = workload_.groups[i].xyz[k], .wxyz = workload_.groups[i].wxyz[k]});
  }
}

Future Stage::step() {
  if (advance_) return scene_.capture_async(advance_(steps_++ % kPoseFrames));
  pose();
  return scene_.capture_async(workload_.cameras, {.channels = workload_.channels});
}

void save_sheet(const std::vector<Frame>& frames, std::string_view workload,
                const Options& options) {
  if (options.picture_folder.empty()) return;
  const auto side = static_cast<std::uint32_t>(std::ceil(std::sqrt(frames.size())));
  Frame sheet = frames[0];
  sheet.camera.width *= side;
  sheet.camera.height *= side;
  for (std::size_t c = 0; c < kChannelCount; ++c) sheet.images[c] = tile(frames, c, side);
  save_frames(fmt::format("{}/oriel_msaa{}_{}.png", options.picture_folder, options.msaa, workload),
              {&sheet, 1});
}

}  // namespace oriel::bench
