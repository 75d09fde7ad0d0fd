#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <list>

#include "renderer/gl/texture.hpp"

namespace oriel {

/// The textures that pictures of one size are drawn in. One takes memory from its first use on.
struct Targets {
  explicit Targets(glm::ivec2 pixels) : size(pixels) {}

  glm::ivec2 size;
  gl::Texture surfaces{"surfaces", gl::Format::rgba32ui, size};
  gl::Texture depth_buffer{"depth buffer", gl::Format::depth32f, size};
  gl::Texture blend_heads{"blend lists", gl::Format::r32ui, size};
  gl::Texture color{"color", gl::Format::rgba8, size};
  gl::Texture smoothed{"smoothed color", gl::Format::rgba8, size};
  gl::Texture linear{"linear", gl::Format::rgba32f, size};
  gl::Texture backdrop{
      "backdrop", gl::Format::rgba16f, size, {.levels = std::ilogb(std::max(size.x, size.y)) + 1}};
  /// Of probes, and of the ground's mirror.
  gl::Texture reflection{"reflection", gl::Format::rgba16f, size, {.levels = backdrop.levels()}};
  gl::Texture depth{"depth", gl::Format::r32f, size};
  gl::Texture id{"id", gl::Format::r32ui, size};
  gl::Texture label{"label", gl::Format::r32ui, size};
  gl::Texture normal{"normal", gl::Format::rgba32f, size};

  /// The others are within a few times the surface buffer's.
  std::uint64_t bytes() const { return surfaces.bytes(); }
};

/// Keeps the items used last, up to a number and a sum of their `bytes()`. The last two are always
/// kept.
template <class Item>
class RecentlyUsed {
 public:
  /// The item that `fits`, or else a new one made from the arguments.
  template <class Fits, class... Arguments>
  Item& get(Fits fits, const Arguments&... arguments) {
    const auto found = std::find_if(items_.begin(), items_.end(), fits);
    if (found != items_.end()) {
      items_.splice(items_.begin(), items_, found);
      return items_.front();
    }
    std::uint64_t bytes = 0;
    std::size_t count = 0;
    items_.remove_if([&](const Item& item) {
      bytes += item.bytes();
      return ++count > 1 && (bytes > kMostBytes || count > kMostItems);
    });
    return items_.emplace_front(arguments...);
  }

 private:
  static constexpr std::size_t kMostItems = 64;
  static constexpr std::uint64_t kMostBytes = 512 << 20;

  std::list<Item> items_;
};

}  // namespace oriel
