#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "client_cpp/import/import.hpp"
#include "protocol/array.hpp"
#include "protocol/resources.hpp"

namespace oriel {

/// A PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM image, told by its content.
struct ImageSource {
  /// What an error calls the image; empty for `file`.
  std::string name;
  /// The encoded image; or none, to read `file`.
  Bytes bytes;
  std::filesystem::path file;
  /// If it is unreadable or damaged, its texture is null, and that is no error.
  bool dispensable = false;
};

/// A texture for each source, in order. It decodes on all cores, and sources with the same content
/// share one texture. Throws an `Error` that names an image that is unreadable or damaged.
std::vector<TexturePtr> decode_images(std::span<const ImageSource> sources,
                                      const ImportProgress& progress = {});

}  // namespace oriel
