#include <fmt/format.h>

#include <cmath>

#include "client_cpp/image_files/encoders.hpp"
#include "protocol/error.hpp"
#include "protocol/png.hpp"

namespace oriel {
namespace {

[[noreturn]] void refuse(const ImageView& image, std::size_t pixel, std::string_view range,
                         double value) {
  throw Error(ErrorCode::out_of_range, std::string(to_string(image.channel)),
              fmt::format("a PNG holds {}, but pixel ({}, {}) has {:.10g}: use .exr or .npy", range,
                          pixel % image.width, pixel / image.width, value));
}

std::uint16_t to_16_bits(const ImageView& image, std::size_t index) {
  if (holds_integers(image.channel)) {
    const auto value = element<std::uint32_t>(image, index);
    if (value > UINT16_MAX) refuse(image, index, "values up to 65535", value);
    return static_cast<std::uint16_t>(value);
  }
  const double value = element<float>(image, index);
  if (image.channel == Channel::normal) {
    return static_cast<std::uint16_t>(std::lround(32768 + 32767 * value));
  }
  // A surface that rounded to 0 would read as no hit.
  const double millimetres = std::round(value * 1000);
  if (value != 0 && !(millimetres >= 1 && millimetres <= UINT16_MAX)) {
    refuse(image, index, "0.001 to 65.535 m", value);
  }
  return static_cast<std::uint16_t>(millimetres);
}

}  // namespace

std::string encode_png(const ImageView& image) {
  if (image.channel == Channel::color) return png_file(image.pixels, image.width, image.height);
  std::vector<std::uint16_t> samples(pixel_count(image) * component_count(image));
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = to_16_bits(image, i);
  return png_file(std::as_bytes(std::span(samples)), image.width, image.height, 16);
}

}  // namespace oriel
