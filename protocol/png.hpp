#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace oriel {

/// A PNG file of grey, RGB or RGBA pixels, whichever fills `samples`. These have 8 bits, or 16 in
/// the machine's byte order.
std::string png_file(std::span<const std::byte> samples, std::uint32_t width, std::uint32_t height,
                     std::uint8_t bit_depth = 8);

}  // namespace oriel
