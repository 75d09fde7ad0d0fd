#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include "protocol/array.hpp"

namespace oriel {

/// What a picture can hold. Pixels are tightly packed, with the top row first.
enum class Channel : std::uint8_t {
  color,   ///< 3 uint8 after the tone curve; 4, with straight alpha, on a transparent background
  linear,  ///< 3 float32 of radiance times exposure
  depth,   ///< float32 metres along the optical axis, 0 for no hit
  id,      ///< uint32, 0 for no hit
  label,   ///< uint32, 0 for no hit
  normal,  ///< 3 float32 in the world's frame, on the side that the camera sees; 0 for no hit
};

inline constexpr std::size_t kChannelCount = 6;

std::string_view to_string(Channel channel);
/// Throws `unknown_name`, with the nearest valid name.
Channel parse_channel(std::string_view name);

/// A set of channels.
struct Channels {
  std::uint32_t bits = 0;

  constexpr Channels() = default;
  constexpr Channels(std::initializer_list<Channel> channels) {
    for (const Channel channel : channels) add(channel);
  }
  constexpr void add(Channel channel) { bits |= 1U << static_cast<unsigned>(channel); }
  constexpr bool has(Channel channel) const {
    return ((bits >> static_cast<unsigned>(channel)) & 1U) != 0;
  }
  bool operator==(const Channels&) const = default;
};

/// `alpha` says whether the background is transparent.
constexpr std::size_t bytes_per_pixel(Channel channel, bool alpha) {
  if (channel == Channel::color) return alpha ? 4 : 3;
  return channel == Channel::linear || channel == Channel::normal ? 12 : 4;
}

/// One camera's pixels, indexed by `Channel`. A channel that was not asked for is empty.
using Images = std::array<Bytes, kChannelCount>;

}  // namespace oriel
