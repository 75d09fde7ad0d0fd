#include <fmt/format.h>

#include <bit>

#include "client_cpp/image_files/encoders.hpp"

namespace oriel {

static_assert(std::endian::native == std::endian::little);

/// Version 1.0: magic, the header's length in 16 bits, and a Python literal padded to 64 bytes.
std::string encode_npy(const ImageView& image) {
  const char* type = image.channel == Channel::color ? "|u1"
                     : holds_integers(image.channel) ? "<u4"
                                                     : "<f4";
  const std::size_t components = component_count(image);
  const std::string header = fmt::format(
      "{{'descr': '{}', 'fortran_order': False, 'shape': ({}, {}{})}}", type, image.height,
      image.width, components == 1 ? "" : fmt::format(", {}", components));
  constexpr std::size_t kPixelsOffset = 128;
  std::string file("\x93NUMPY\x01\x00", 8);
  file += {kPixelsOffset - 10, 0};
  file += header;
  file.resize(kPixelsOffset - 1, ' ');
  file += '\n';
  file.append(reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size());
  return file;
}

}  // namespace oriel
