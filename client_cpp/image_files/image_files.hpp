#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "client_cpp/frame.hpp"

namespace oriel {

/// What each format holds. Anything else throws `Error`, and no value is ever clamped.
/// - png: `color` exactly; the rest in 16 bits: `depth` in millimetres, `id` and `label` as they
///   are, `normal` as 32768 + 32767 n.
/// - jpeg: `color` without alpha, at quality 95.
/// - exr: every channel in 32 bits; `color` is decoded from sRGB, with premultiplied alpha.
/// - npy: every channel exactly, with the type and shape of Python's frames.
enum class ImageFormat : std::uint8_t { png, jpeg, exr, npy };

/// One channel of one camera. It borrows the pixels, whose size tells whether colour has alpha.
struct ImageView {
  Channel channel = Channel::color;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::span<const std::byte> pixels;
};

/// The format that the path's extension names, in any letter case.
ImageFormat image_format(const std::filesystem::path& path);

/// Throws what `save_frames` would, as far as is known before there are pixels.
void check_can_save(const std::filesystem::path& path, Channels channels);

/// A whole file's bytes.
std::string encode_image(const ImageView& image, ImageFormat format);

/// Writes one file for each channel of each frame, and returns their paths. A single image goes
/// to `path`. With several frames or channels, `out.png` becomes `out.3.png`, `out.depth.png` or
/// `out.3.depth.png`. No file appears before all are written whole.
std::vector<std::filesystem::path> save_frames(const std::filesystem::path& path,
                                               std::span<const Frame> frames);

}  // namespace oriel
