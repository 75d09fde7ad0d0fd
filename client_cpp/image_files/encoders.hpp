#pragma once

#include <cstring>
#include <string>

#include "client_cpp/image_files/image_files.hpp"

namespace oriel {

/// Each takes only the channels that its format can hold, and pixels of the right size.
std::string encode_png(const ImageView& image);
std::string encode_jpeg(const ImageView& image);
std::string encode_exr(const ImageView& image);
std::string encode_npy(const ImageView& image);

inline std::size_t pixel_count(const ImageView& image) {
  return std::size_t{image.width} * image.height;
}

/// The numbers in one pixel.
inline std::size_t component_count(const ImageView& image) {
  const std::size_t bytes = image.pixels.size() / pixel_count(image);
  return image.channel == Channel::color ? bytes : bytes / 4;
}

inline bool holds_integers(Channel channel) {
  return channel == Channel::id || channel == Channel::label;
}

/// The image's number at `index`. Borrowed pixels need not be aligned.
template <class T>
T element(const ImageView& image, std::size_t index) {
  T value;
  std::memcpy(&value, image.pixels.data() + index * sizeof(T), sizeof(T));
  return value;
}

}  // namespace oriel
