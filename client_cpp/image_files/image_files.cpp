#include "client_cpp/image_files/image_files.hpp"

#include <fmt/format.h>
#include <strings.h>

#include <bit>

#include "client_cpp/image_files/encoders.hpp"
#include "client_cpp/image_files/staged_files.hpp"
#include "protocol/error.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

void check_holds(ImageFormat format, Channel channel) {
  const bool refused = format == ImageFormat::jpeg
                           ? channel != Channel::color
                           : format == ImageFormat::png && channel == Channel::linear;
  if (refused) {
    throw Error(ErrorCode::invalid_argument, std::string(to_string(channel)),
                fmt::format("a {} cannot hold this channel: use .exr or .npy",
                            format == ImageFormat::png ? "PNG" : "JPEG"));
  }
}

std::vector<Channel> members(Channels channels) {
  std::vector<Channel> result;
  for (std::uint32_t bits = channels.bits; bits != 0; bits &= bits - 1) {
    result.push_back(static_cast<Channel>(std::countr_zero(bits)));
  }
  return result;
}

std::vector<ImageView> views_of(const Frame& frame) {
  std::vector<ImageView> views;
  for (std::size_t i = 0; i < kChannelCount; ++i) {
    if (frame.images[i].empty()) continue;
    views.push_back(
        {static_cast<Channel>(i), frame.camera.width, frame.camera.height, frame.images[i].span()});
  }
  return views;
}

}  // namespace

ImageFormat image_format(const fs::path& path) {
  const auto is = [extension = path.extension()](const char* name) {
    return ::strcasecmp(extension.c_str(), name) == 0;
  };
  if (is(".png")) return ImageFormat::png;
  if (is(".jpg") || is(".jpeg")) return ImageFormat::jpeg;
  if (is(".exr")) return ImageFormat::exr;
  if (is(".npy")) return ImageFormat::npy;
  throw Error(ErrorCode::invalid_argument, path.string(),
              "the name must end in .png, .jpg, .exr or .npy");
}

void check_can_save(const fs::path& path, Channels channels) {
  const ImageFormat format = image_format(path);
  for (const Channel channel : members(channels)) check_holds(format, channel);
  check_can_write(path);
}

std::string encode_image(const ImageView& image, ImageFormat format) {
  const auto has_size = [&](bool alpha) {
    return image.pixels.size() == pixel_count(image) * bytes_per_pixel(image.channel, alpha);
  };
  if (image.pixels.empty() || !(has_size(false) || has_size(true))) {
    throw Error(ErrorCode::invalid_argument, std::string(to_string(image.channel)),
                fmt::format("{} bytes are not a {}x{} image", image.pixels.size(), image.width,
                            image.height));
  }
  check_holds(format, image.channel);
  constexpr std::array kEncoders{encode_png, encode_jpeg, encode_exr, encode_npy};
  return kEncoders.at(static_cast<std::size_t>(format))(image);
}

std::vector<fs::path> save_frames(const fs::path& path, std::span<const Frame> frames) {
  const ImageFormat format = image_format(path);
  // Padded, so that the names sort in the frames' order.
  const std::size_t digits = std::to_string(frames.size() - 1).size();
  std::vector<fs::path> paths;
  StagedFiles files;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    const std::vector<ImageView> views = views_of(frames[index]);
    for (const ImageView& view : views) {
      fs::path name = path.parent_path() / path.stem();
      if (frames.size() > 1) name += fmt::format(".{:0{}}", index, digits);
      if (views.size() > 1) name += fmt::format(".{}", to_string(view.channel));
      name += path.extension();
      files.add(name, encode_image(view, format));
      paths.push_back(name);
    }
  }
  files.publish();
  return paths;
}

}  // namespace oriel
