#include "protocol/png.hpp"

#include <spng.h>
#include <zlib.h>

#include <memory>

#include "protocol/error.hpp"

namespace oriel {
namespace {

void check(int result) {
  if (result != 0) throw Error(ErrorCode::internal, "png", spng_strerror(result));
}

int append(spng_ctx* /*context*/, void* file, void* bytes, std::size_t size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes), size);
  return 0;
}

}  // namespace

std::string png_file(std::span<const std::byte> samples, std::uint32_t width, std::uint32_t height,
                     std::uint8_t bit_depth) {
  const std::size_t components = 8 * samples.size() / bit_depth / width / height;
  const std::uint8_t color_type = components == 1   ? SPNG_COLOR_TYPE_GRAYSCALE
                                  : components == 3 ? SPNG_COLOR_TYPE_TRUECOLOR
                                                    : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  spng_ihdr header{
      .width = width, .height = height, .bit_depth = bit_depth, .color_type = color_type};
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

}  // namespace oriel
