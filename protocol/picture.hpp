#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/camera.hpp"
#include "protocol/channels.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/value.hpp"

namespace oriel {

class Limits;

/// `zstd` is one zstd frame of the raw bytes. `jpeg` applies to the colour channel without alpha;
/// beside it, other images are `zstd`. `h264` is for views, and is otherwise like `jpeg`, which the
/// daemon may send in its place for any frame.
enum class Encoding : std::uint8_t { raw, zstd, jpeg, h264 };

/// What a capture or a view shows, and in what form.
struct Picture {
  /// With none, one camera is made from `framing`. A view has at most one.
  std::vector<Camera> cameras;
  Framing framing;
  Channels channels{Channel::color};
  /// The layer above the scene's settings.
  Patch settings;
  LayerFilter layers = LayerFilter::for_captures();
  Encoding encoding = Encoding::raw;
  /// 1 to 100.
  std::uint32_t jpeg_quality = 85;
  /// Nodes that are left out, with their descendants. A name that no node has hides nothing.
  std::vector<std::string> hidden;
  /// Ids whose instances are outlined in the colour channel.
  std::vector<std::uint32_t> selected;
  /// If not 0, the position of the instance with this id is added to that of each of `cameras`.
  std::uint32_t follow = 0;

  bool operator==(const Picture&) const = default;
};

/// Checks all that does not depend on the scene, and leaves `settings` as `checked` gives them.
/// `decode` does this for the daemon.
void validate(Picture& picture);

/// Raw, over all cameras and channels, and with alpha.
std::uint64_t bytes_of_pixels(const Picture& picture);
/// Throws if a valid picture is too large for a daemon with those limits.
void check_limits(const Picture& picture, const Limits& limits);

}  // namespace oriel
