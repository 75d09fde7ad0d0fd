#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "protocol/camera.hpp"
#include "protocol/channels.hpp"
#include "protocol/stream_info.hpp"

namespace oriel::inline client {

/// One camera's picture of one step. Its pixels are where they arrived, often in memory shared with
/// the daemon, and stay valid while any copy of the frame or of a channel lives, even after
/// `close`.
struct Frame {
  std::uint64_t step = 0;
  /// Simulation time, in seconds.
  double time = 0;
  std::uint64_t episode = 0;
  /// Posed in the world. It has the frame's size.
  Camera camera;
  /// The colour channel has four components.
  bool alpha = false;
  Images images;
  /// Of a view: its count of frames from 1, the steps that it has skipped so far, and the bodies
  /// that it shows at their last good pose.
  std::uint64_t sequence = 0;
  std::uint64_t dropped = 0;
  std::vector<std::string> diverged;
  /// Of a view: how the frame was made, and the size that its images travelled in.
  StreamInfo stream;
  std::uint64_t encoded_bytes = 0;

  /// Row by row.
  const std::array<double, 9>& K() const { return camera.K; }
  const std::array<double, 16>& world_from_camera() const { return camera.world_from_camera; }

  /// Writes PNG, JPEG, EXR or NPY, and gives the paths. With several channels, out.png becomes
  /// out.color.png, out.depth.png and so on.
  std::vector<std::filesystem::path> save(const std::filesystem::path& path) const;

  bool has(Channel channel) const { return !images[static_cast<std::size_t>(channel)].empty(); }
  /// Laid out as `Channel` says. Throws if the channel was not asked for.
  const Bytes& image(Channel channel) const;
  Array<std::uint8_t> color() const { return image(Channel::color).as<std::uint8_t>(); }
  Array<float> linear() const { return image(Channel::linear).as<float>(); }
  Array<float> depth() const { return image(Channel::depth).as<float>(); }
  Array<std::uint32_t> id() const { return image(Channel::id).as<std::uint32_t>(); }
  Array<std::uint32_t> label() const { return image(Channel::label).as<std::uint32_t>(); }
  Array<float> normal() const { return image(Channel::normal).as<float>(); }
};

enum class Space : std::uint8_t { world, camera };

/// The surface point of each pixel whose depth is not 0, row by row, through any kind of camera.
std::vector<Point> point_cloud(const Frame& frame, Space space = Space::world);

}  // namespace oriel::inline client
