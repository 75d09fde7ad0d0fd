#pragma once

#include <optional>
#include <string>

#include "protocol/bounds.hpp"
#include "tools/video/schedule.hpp"

namespace oriel::video {

/// Where the body that a camera follows is.
class Tracker {
 public:
  /// `name` is a node's, or its end after a "/", and then perhaps [INDEX]. With no index, it stands
  /// for the middle of the node's instances in that world. Throws if the frames do not show it.
  Tracker(std::string name, std::uint32_t world, Footage& footage, const Schedule& schedule);

  /// Before it is added and after it is removed, where it is first and last seen.
  glm::dvec3 position(const SceneVersion& version, std::uint64_t frame) const;
  /// From there to where it was in the snapshot's earlier version. A teleport counts for nothing.
  glm::dvec3 way_back(const Snapshot& snapshot) const;
  /// Of what it draws and carries when it is first seen, measured from its position.
  const Bounds& bounds() const { return bounds_; }

 private:
  struct Bodies {
    Slot slot = kNoSlot;
    std::optional<std::uint32_t> index;
    /// Empty if the version lacks them.
    std::vector<std::uint32_t> instances;
  };

  Bodies find(const SceneVersion& version) const;
  std::optional<glm::dvec3> locate(const SceneVersion& version) const;

  std::string name_;
  std::uint32_t world_;
  std::uint64_t first_frame_ = 0;
  glm::dvec3 first_position_{0};
  glm::dvec3 last_position_{0};
  Bounds bounds_;
};

/// A few frames, evenly spread, with the first and the last.
std::vector<std::uint64_t> sample_frames(const Schedule& schedule);

}  // namespace oriel::video
