#include <turbojpeg.h>

#include <memory>

#include "client_cpp/image_files/encoders.hpp"
#include "protocol/error.hpp"

namespace oriel {

std::string encode_jpeg(const ImageView& image) {
  if (component_count(image) == 4) {
    throw Error(ErrorCode::invalid_argument, "color",
                "a JPEG cannot hold a transparent background: use .png");
  }
  constexpr int kQuality = 95;
  const int width = static_cast<int>(image.width);
  const int height = static_cast<int>(image.height);
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const int result =
      tjCompress2(encoder.get(), reinterpret_cast<const unsigned char*>(image.pixels.data()), width,
                  0, height, TJPF_RGB, &bytes, &size, TJSAMP_444, kQuality, TJFLAG_ACCURATEDCT);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> owner(bytes, tjFree);
  if (result != 0) throw Error(ErrorCode::invalid_argument, "jpeg", tjGetErrorStr2(encoder.get()));
  return {reinterpret_cast<const char*>(bytes), size};
}

}  // namespace oriel
