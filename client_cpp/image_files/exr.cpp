#include <tinyexr.h>

#include <array>
#include <bit>
#include <cstdlib>
#include <memory>

#include "client_cpp/image_files/encoders.hpp"
#include "protocol/error.hpp"
#include "protocol/srgb.hpp"

namespace oriel {
namespace {

/// One component of every pixel, as the bits of a float or an unsigned integer.
using Plane = std::vector<std::uint32_t>;

/// EXR colour is linear and premultiplied.
Plane color_plane(const ImageView& image, std::size_t component) {
  const std::array<float, 256>& decoded = srgb_table();
  const std::size_t components = component_count(image);
  Plane plane(pixel_count(image));
  for (std::size_t i = 0; i < plane.size(); ++i) {
    const float alpha = components == 4 ? element<std::uint8_t>(image, 4 * i + 3) / 255.0F : 1;
    const float value =
        component == 3 ? 1 : decoded[element<std::uint8_t>(image, i * components + component)];
    plane[i] = std::bit_cast<std::uint32_t>(value * alpha);
  }
  return plane;
}

Plane plane_of(const ImageView& image, std::size_t component) {
  if (image.channel == Channel::color) return color_plane(image, component);
  const std::size_t components = component_count(image);
  Plane plane(pixel_count(image));
  for (std::size_t i = 0; i < plane.size(); ++i) {
    plane[i] = element<std::uint32_t>(image, i * components + component);
  }
  return plane;
}

}  // namespace

std::string encode_exr(const ImageView& image) {
  // Every reader knows Y and RGB(A). The file lists them alphabetically, which is backwards.
  const std::size_t count = component_count(image);
  const std::string_view names = count == 1 ? "Y" : "RGBA";
  std::vector<Plane> planes(count);
  std::vector<unsigned char*> plane_bytes(count);
  std::vector<EXRChannelInfo> channels(count);
  for (std::size_t i = 0; i < count; ++i) {
    planes[i] = plane_of(image, count - 1 - i);
    plane_bytes[i] = reinterpret_cast<unsigned char*>(planes[i].data());
    channels[i].name[0] = names[count - 1 - i];
  }
  std::vector<int> types(
      count, holds_integers(image.channel) ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT);

  EXRHeader header;
  InitEXRHeader(&header);
  header.num_channels = static_cast<int>(count);
  header.channels = channels.data();
  header.pixel_types = types.data();
  header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
  EXRImage exr;
  InitEXRImage(&exr);
  exr.num_channels = header.num_channels;
  exr.images = plane_bytes.data();
  exr.width = static_cast<int>(image.width);
  exr.height = static_cast<int>(image.height);

  unsigned char* bytes = nullptr;
  const char* failure = nullptr;
  const std::size_t size = SaveEXRImageToMemory(&exr, &header, &bytes, &failure);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
  const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> cause(failure,
                                                                          FreeEXRErrorMessage);
  if (size == 0) throw Error(ErrorCode::internal, "exr", cause ? cause.get() : "cannot encode");
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace oriel
