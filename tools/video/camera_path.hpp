#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include "protocol/camera.hpp"

namespace oriel::video {

/// Keyframes of a look-at camera, from a JSON file: see docs/video.md.
class CameraPath {
 public:
  /// `defaults` has the target and the field of view of keys that give none.
  CameraPath(const std::filesystem::path& file, const Framing& defaults);

  double start() const { return keys_.front().time; }
  double end() const { return keys_.back().time; }
  /// The defaults, with that time's eye, target and field of view. The first and last keys hold.
  Framing at(double time) const;

 private:
  /// The eye, the target and the field of view.
  using Numbers = std::array<double, 7>;
  struct Key {
    double time = 0;
    Numbers numbers{};
  };

  double slope(std::size_t key, std::size_t number) const;

  Framing defaults_;
  std::vector<Key> keys_;
  bool smooth_ = true;
};

}  // namespace oriel::video
