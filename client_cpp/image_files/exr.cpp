// OpenEXR's scan-line layout with ZIP compression. tinyexr would compress on one thread, and at a
// slow level.
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>
#include <vector>

#include "client_cpp/image_files/encoders.hpp"
#include "protocol/parallel.hpp"
#include "protocol/srgb.hpp"

namespace oriel {
namespace {

constexpr std::uint32_t kExrBlockRows = 16;
/// OpenEXR's own default.
constexpr int kExrZipLevel = 4;

template <class... Numbers>
std::string little_endian(Numbers... numbers) {
  static_assert(std::endian::native == std::endian::little);
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

std::string exr_header(const ImageView& image) {
  constexpr std::uint32_t kMagic = 20000630;
  constexpr std::uint32_t kVersion = 2;
  constexpr std::uint8_t kZip = 3;
  constexpr std::uint8_t kIncreasingY = 0;
  const std::uint32_t pixel_type = holds_integers(image.channel) ? 0 : 2;
  // Every reader knows Y and RGB(A). The file lists them alphabetically, which is backwards.
  const std::size_t count = component_count(image);
  std::string channels;
  for (const char name : count == 1 ? "Y" : std::string_view("ABGR").substr(4 - count)) {
    channels += little_endian(name, '\0', pixel_type, 0, 1, 1);
  }
  const std::string window = little_endian(0, 0, image.width - 1, image.height - 1);

  std::string header = little_endian(kMagic, kVersion);
  const auto add = [&](const char* name, const char* type, const std::string& value) {
    header += std::string(name) + '\0' + type + '\0';
    header += little_endian(static_cast<std::uint32_t>(value.size())) + value;
  };
  add("channels", "chlist", channels + '\0');
  add("compression", "compression", little_endian(kZip));
  add("dataWindow", "box2i", window);
  add("displayWindow", "box2i", window);
  add("lineOrder", "lineOrder", little_endian(kIncreasingY));
  add("pixelAspectRatio", "float", little_endian(1.0F));
  add("screenWindowCenter", "v2f", little_endian(0.0F, 0.0F));
  add("screenWindowWidth", "float", little_endian(1.0F));
  return header + '\0';
}

/// Row by row, one channel after another, as the bits of floats or unsigned integers.
std::vector<std::uint32_t> exr_samples(const ImageView& image, std::size_t top, std::size_t end) {
  const std::array<float, 256>& decoded = srgb_table();
  const std::size_t count = component_count(image);
  const auto sample = [&](std::size_t pixel, std::size_t component) {
    const std::size_t index = pixel * count + component;
    if (image.channel != Channel::color) return element<std::uint32_t>(image, index);
    // EXR colour is linear and premultiplied.
    const float alpha = count == 4 ? element<std::uint8_t>(image, 4 * pixel + 3) / 255.0F : 1;
    const float value = component == 3 ? 1 : decoded[element<std::uint8_t>(image, index)];
    return std::bit_cast<std::uint32_t>(value * alpha);
  };
  std::vector<std::uint32_t> samples((end - top) * count * image.width);
  auto next = samples.begin();
  for (std::size_t row = top; row < end; ++row) {
    for (std::size_t component = count; component-- > 0;) {
      for (std::size_t x = 0; x < image.width; ++x)
        *next++ = sample(row * image.width + x, component);
    }
  }
  return samples;
}

/// What would not shrink is stored as it is, which a reader tells by its size.
std::string exr_zipped(const std::vector<std::uint32_t>& samples) {
  const std::string_view raw(reinterpret_cast<const char*>(samples.data()), 4 * samples.size());
  // The even bytes and then the odd ones, each as its change from the one before.
  std::vector<Bytef> changes(raw.size());
  const std::size_t half = raw.size() / 2;
  for (std::size_t i = 0; i < half; ++i) {
    changes[i] = raw[2 * i];
    changes[half + i] = raw[2 * i + 1];
  }
  for (std::size_t i = changes.size() - 1; i > 0; --i) changes[i] += 128 - changes[i - 1];

  uLongf size = raw.size() - 1;
  std::vector<Bytef> zipped(size);
  if (compress2(zipped.data(), &size, changes.data(), changes.size(), kExrZipLevel) != Z_OK) {
    return std::string(raw);
  }
  return {reinterpret_cast<const char*>(zipped.data()), size};
}

}  // namespace

std::string encode_exr(const ImageView& image) {
  std::vector<std::string> blocks((image.height + kExrBlockRows - 1) / kExrBlockRows);
  run_jobs(blocks.size(), [&](std::size_t i) {
    const auto top = static_cast<std::uint32_t>(i * kExrBlockRows);
    const std::string data =
        exr_zipped(exr_samples(image, top, std::min(top + kExrBlockRows, image.height)));
    blocks[i] = little_endian(top, static_cast<std::uint32_t>(data.size())) + data;
  });

  std::string file = exr_header(image);
  std::uint64_t offset = file.size() + sizeof offset * blocks.size();
  for (const std::string& block : blocks) {
    file += little_endian(offset);
    offset += block.size();
  }
  file.reserve(offset);
  for (const std::string& block : blocks) file += block;
  return file;
}

}  // namespace oriel
