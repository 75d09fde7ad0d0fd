#include "client_cpp/import/environment_file.hpp"

#include <tinyexr.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <sstream>

#include "client_cpp/import/files.hpp"
#include "client_cpp/import/images.hpp"
#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/srgb.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

[[noreturn]] void damaged(const std::string& reason) {
  throw Error(ErrorCode::malformed, "", reason);
}

void check_size(std::int64_t width, std::int64_t height) {
  if (width < 1 || height < 1) damaged("the image has no pixels");
  check_limit(std::max(width, height), kMaxImageSide, "pixels a side", "");
}

TexturePtr radiance_texture(std::size_t width, std::size_t height, Buffer<float> rgb) {
  return make_texture({.width = static_cast<std::uint32_t>(width),
                       .height = static_cast<std::uint32_t>(height),
                       .radiance = std::move(rgb).freeze()});
}

/// Radiance's RGBE. stb_image, which reads it too, makes up pixels where a file is cut short.
class HdrReader {
 public:
  explicit HdrReader(std::string_view bytes) : rest_(bytes) {}

  TexturePtr read() {
    for (std::string_view entry = line(); !entry.empty(); entry = line()) {
      if (entry.starts_with("FORMAT=") && entry.find("32-bit_rle_rgbe") == entry.npos) {
        damaged("expected RGBE pixels, not " + in_quotes(entry));
      }
    }
    std::istringstream size{std::string(line())};
    std::string rows;
    std::string columns;
    std::int64_t width = 0;
    std::int64_t height = 0;
    size >> rows >> height >> columns >> width;
    if (!size || (rows != "-Y" && rows != "+Y") || columns != "+X") {
      damaged("expected a size such as \"-Y 512 +X 1024\", not " + in_quotes(size.str()));
    }
    check_size(width, height);
    // A run of 127 pixels takes 8 bytes.
    if (width * height > 16 * std::ssize(rest_)) damaged(kCutShort);

    Buffer<float> rgb(3 * width * height);
    std::vector<std::uint8_t> rgbe(4 * width);
    for (std::int64_t y = 0; y < height; ++y) {
      read_row(rgbe);
      float* out = rgb.data() + 3 * width * (rows == "-Y" ? y : height - 1 - y);
      for (std::size_t i = 0; i < rgbe.size(); i += 4) {
        const float unit = rgbe[i + 3] == 0 ? 0 : std::ldexp(1.0F, rgbe[i + 3] - (128 + 8));
        for (std::size_t c = 0; c < 3; ++c) *out++ = unit * static_cast<float>(rgbe[i + c]);
      }
    }
    return radiance_texture(width, height, std::move(rgb));
  }

 private:
  static constexpr const char* kCutShort = "the file is cut short";

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) damaged(kCutShort);
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    take(1);
    return text.substr(0, text.find('\r'));
  }

  void read_row(std::vector<std::uint8_t>& rgbe) {
    const std::size_t width = rgbe.size() / 4;
    const auto at = [&](std::size_t i) -> std::size_t {
      return static_cast<std::uint8_t>(rest_[i]);
    };
    if (width < 8 || rest_.size() < 4 || at(0) != 2 || at(1) != 2 || at(2) >= 128) {
      std::ranges::copy(take(rgbe.size()), rgbe.begin());
      return;
    }
    if (256 * at(2) + at(3) != width) damaged("a row has the wrong length");
    take(4);
    for (std::size_t channel = 0; channel < 4; ++channel) {
      for (std::size_t x = 0; x < width;) {
        const auto code = static_cast<std::uint8_t>(take(1)[0]);
        const bool repeats = code > 128;
        const std::size_t count = repeats ? code - 128 : code;
        if (count == 0 || count > width - x) damaged("a row has the wrong length");
        const std::string_view values = take(repeats ? 1 : count);
        for (std::size_t i = 0; i < count; ++i) rgbe[4 * x++ + channel] = values[repeats ? 0 : i];
      }
    }
  }

  std::string_view rest_;
};

void check_exr(int status, const char*& failure) {
  const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> cause(
      std::exchange(failure, nullptr), FreeEXRErrorMessage);
  if (status == TINYEXR_SUCCESS) return;
  std::string reason = cause ? cause.get() : "it is damaged";
  reason.erase(reason.find_last_not_of('\n') + 1);
  damaged("cannot read this EXR image: " + printable(reason));
}

/// Lossy compression and resampling leave negative values, and a sun overflows a half float.
float usable(float radiance) {
  constexpr float kLargestHalf = 65504;
  if (radiance == std::numeric_limits<float>::infinity()) return kLargestHalf;
  return radiance > 0 ? radiance : 0;
}

TexturePtr read_exr(std::span<const unsigned char> bytes) {
  const char* failure = nullptr;
  EXRVersion version;
  check_exr(ParseEXRVersionFromMemory(&version, bytes.data(), bytes.size()), failure);
  EXRHeader header;
  InitEXRHeader(&header);
  const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> header_owner(&header, FreeEXRHeader);
  check_exr(ParseEXRHeaderFromMemory(&header, &version, bytes.data(), bytes.size(), &failure),
            failure);
  const auto& window = header.data_window;
  check_size(std::int64_t{window.max_x} - window.min_x + 1,
             std::int64_t{window.max_y} - window.min_y + 1);

  float* rgba = nullptr;
  int width = 0;
  int height = 0;
  check_exr(LoadEXRFromMemory(&rgba, &width, &height, bytes.data(), bytes.size(), &failure),
            failure);
  const std::unique_ptr<float, decltype(&std::free)> owner(rgba, std::free);
  Buffer<float> rgb(std::size_t{3} * width * height);
  for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = usable(rgba[i / 3 * 4 + i % 3]);
  return radiance_texture(width, height, std::move(rgb));
}

TexturePtr from_srgb(const TextureData& image) {
  Buffer<float> rgb(image.rgba.size() / 4 * 3);
  const std::array<float, 256>& linear = srgb_table();
  for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = linear[image.rgba[i / 3 * 4 + i % 3]];
  return radiance_texture(image.width, image.height, std::move(rgb));
}

}  // namespace

TexturePtr read_environment(const std::filesystem::path& path) {
  const Bytes bytes = read_file(path);
  const std::string name = printable(path.string(), kMaxNameBytes);
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  try {
    if (text.starts_with("#?")) return HdrReader(text).read();
    if (text.starts_with("\x76\x2f\x31\x01")) return read_exr(bytes.as<unsigned char>().span());
  } catch (const Error& error) {
    throw Error(error.code(), name, error.what());
  }
  const ImageSource source{.bytes = bytes, .file = path};
  return from_srgb(*decode_images({&source, 1}).at(0));
}

}  // namespace oriel
