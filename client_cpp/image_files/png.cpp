#include <fmt/format.h>
#include <spng.h>
#include <zlib.h>

#include <cmath>
#include <memory>

#include "client_cpp/image_files/encoders.hpp"
#include "protocol/error.hpp"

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

void check(int result) {
  if (result != 0) throw Error(ErrorCode::internal, "png", spng_strerror(result));
}

int append(spng_ctx* /*context*/, void* file, void* bytes, std::size_t size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
  return 0;
}

std::string compress(const ImageView& image, std::span<const std::byte> samples,
                     std::uint8_t bit_depth) {
  const std::size_t components = component_count(image);
  const std::uint8_t color_type = components == 1   ? SPNG_COLOR_TYPE_GRAYSCALE
                                  : components == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                                    : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  spng_ihdr header{.width = image.width,
                   .height = image.height,
                   .bit_depth = bit_depth,
                   .color_type = color_type};
  std::string file;
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> context(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                    spng_ctx_free);
  check(spng_set_png_stream(context.get(), append, &file));
  check(spng_set_ihdr(context.get(), &header));
  // One filter and run lengths alone: twice as fast as zlib's defaults, for a somewhat larger file.
  check(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  check(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_STRATEGY, Z_RLE));
  check(spng_encode_image(context.get(), samples.data(), samples.size(), SPNG_FMT_PNG,
                          SPNG_ENCODE_FINALIZE));
  return file;
}

}  // namespace

std::string encode_png(const ImageView& image) {
  if (image.channel == Channel::color) return compress(image, image.pixels, 8);
  std::vector<std::uint16_t> samples(pixel_count(image) * component_count(image));
  for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = to_16_bits(image, i);
  return compress(image, std::as_bytes(std::span(samples)), 16);
}

}  // namespace oriel
