#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <list>
#include <string_view>
#include <utility>

#include "protocol/resources.hpp"
#include "renderer/gl/texture.hpp"

namespace oriel {

/// The textures of whichever effects are in use. One that goes unused for a while is freed.
class Scratch {
 public:
  using Clock = std::chrono::steady_clock;

  struct Key {
    std::string_view label;
    gl::Format format;
    glm::ivec2 size;
    /// Tells apart the textures of one label, such as a pyramid's levels.
    std::uint64_t index = 0;
    /// Of the resource that it is a copy of, if any.
    Hash content{};

    bool operator==(const Key&) const = default;
  };

  struct Found {
    gl::Texture& texture;
    /// It holds nothing yet.
    bool is_new;
  };

  /// With at least so many layers. It stays valid, and keeps its texels, until the next `trim`.
  Found get(const Key& key, int layers) {
    auto found = std::find_if(entries_.begin(), entries_.end(),
                              [&](const Entry& entry) { return entry.key == key; });
    if (found == entries_.end()) {
      found = entries_.insert(found, {key, {key.label.data(), key.format, key.size}, now_});
    }
    found->used = now_;
    entries_.splice(entries_.begin(), entries_, found);
    return {found->texture, found->texture.reserve(layers)};
  }

  /// Keeps what was used since the last call, and as much of the recent rest as fits.
  void trim() {
    const Clock::time_point last = std::exchange(now_, Clock::now());
    std::uint64_t bytes = 0;
    entries_.remove_if([&](const Entry& entry) {
      bytes += entry.texture.bytes();
      return entry.used != last && (bytes > kMostBytes || now_ - entry.used > kLongestIdle);
    });
  }

 private:
  static constexpr std::uint64_t kMostBytes = 1 << 30;
  static constexpr std::chrono::seconds kLongestIdle{5};

  struct Entry {
    Key key;
    gl::Texture texture;
    Clock::time_point used;
  };

  /// The most recently used first.
  std::list<Entry> entries_;
  Clock::time_point now_;
};

}  // namespace oriel
