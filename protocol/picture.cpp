#include "protocol/picture.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/checks.hpp"
#include "protocol/field_table.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

constexpr std::array<std::string_view, kChannelCount> kChannelNames{"color", "linear", "depth",
                                                                    "id",    "label",  "normal"};

void check_cameras(const Picture& picture) {
  if (picture.cameras.empty()) validate(picture.framing);
  for (std::size_t i = 0; i < picture.cameras.size(); ++i) {
    const Camera& camera = picture.cameras[i];
    try {
      validate(camera);
    } catch (const Error& error) {
      if (picture.cameras.size() == 1) throw;
      const std::string field = error.path().substr(error.path().find('.'));
      throw Error(error.code(), fmt::format("cameras[{}]{}", i, field), error.reason());
    }
  }
}

}  // namespace

std::string_view to_string(Channel channel) {
  return kChannelNames.at(static_cast<std::size_t>(channel));
}

Channel parse_channel(std::string_view name) {
  const auto* found = std::find(kChannelNames.begin(), kChannelNames.end(), name);
  if (found != kChannelNames.end()) return static_cast<Channel>(found - kChannelNames.begin());
  throw Error(ErrorCode::unknown_name, "channels",
              fmt::format("{} is not one of color, linear, depth, id, label, normal{}",
                          in_quotes(name), suggestion(name, kChannelNames)));
}

std::uint64_t bytes_of_pixels(const Picture& picture) {
  const auto [width, height] = picture.framing.size;
  std::uint64_t pixels = picture.cameras.empty() ? std::uint64_t{width} * height : 0;
  for (const Camera& camera : picture.cameras)
    pixels += std::uint64_t{camera.width} * camera.height;
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < kChannelCount; ++i) {
    const auto channel = static_cast<Channel>(i);
    if (picture.channels.has(channel)) bytes += pixels * bytes_per_pixel(channel, true);
  }
  return bytes;
}

void check_limits(const Picture& picture, const Limits& limits) {
  limits.check(Limit::cameras, picture.cameras.size(), "cameras");
  std::uint32_t side = picture.cameras.empty() ? std::ranges::max(picture.framing.size) : 0;
  for (const Camera& camera : picture.cameras) side = std::max({side, camera.width, camera.height});
  limits.check(Limit::image_side, side, "camera.size");
  limits.check(Limit::picture_size, bytes_of_pixels(picture), "cameras");
}

void validate(Picture& picture) {
  check_cameras(picture);
  if (picture.channels.bits == 0 || (picture.channels.bits >> kChannelCount) != 0) {
    throw Error(ErrorCode::invalid_argument, "channels", "expected one or more known channels");
  }
  check_limits(picture, ceilings());

  check_limit(picture.layers.names.size(), kMaxLayers, "layers", "layers");
  for (const std::string& layer : picture.layers.names) check_name(layer, "layers");
  check_limit(picture.hidden.size(), kMaxNodes, "names", "hidden");
  for (const std::string& node : picture.hidden) check_name(node, "hidden");
  if (picture.follow != 0 && picture.cameras.empty()) {
    throw Error(ErrorCode::invalid_argument, "follow", "needs a camera with a pose of its own");
  }
  check_limit(picture.selected.size(), kMaxQueriedIds, "ids", "selected");
  if (picture.encoding > Encoding::h264) {
    throw Error(ErrorCode::invalid_argument, "encoding", "expected raw, zstd, jpeg or h264");
  }
  if (picture.jpeg_quality < 1 || picture.jpeg_quality > 100) {
    throw Error(ErrorCode::out_of_range, "jpeg_quality",
                fmt::format("{} is outside 1 to 100", picture.jpeg_quality));
  }
  picture.settings = checked(settings_fields(), picture.settings);
}

}  // namespace oriel
