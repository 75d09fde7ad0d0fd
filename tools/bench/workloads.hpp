#pragma once

#include <array>
#include <numbers>
#include <string_view>
#include <vector>

#include "client_cpp/oriel.hpp"

namespace oriel::bench {

inline constexpr double kTurn = 2 * std::numbers::pi;

/// Poses are made ahead for this many steps, so that making them is never timed.
inline constexpr std::size_t kPoseFrames = 8;

/// Bodies of one shape, with rows end to end.
struct Group {
  Shape shape;
  std::vector<double> rgb;
  std::array<std::vector<double>, kPoseFrames> xyz;
  std::array<std::vector<double>, kPoseFrames> wxyz;
};

/// The content and distributions of scenes.py, which the peers draw.
struct Workload {
  std::vector<Group> groups;
  /// The side of the ground, in metres.
  double ground = 0;
  std::vector<Camera> cameras;
  Channels channels;
  Patch settings;
};

/// `name` is pile_1k, pile_2400, pile_10k, meshes_256, meshes_256_full or sensors_64.
Workload make_workload(std::string_view name);

}  // namespace oriel::bench
