#pragma once

#include <glm/vec4.hpp>
#include <set>
#include <vector>

#include "protocol/scene_version.hpp"

namespace oriel {

struct RenderJob;

/// The nodes whose annotations a job shows, in the order in which they were added.
struct ShownAnnotations {
  std::vector<const SceneNode*> labels;
  std::vector<const SceneNode*> grids;
  std::vector<const SceneNode*> legends;
  std::vector<const SceneNode*> decals;
};

/// Follows which of a scene's nodes are labels, grids or decals, or ask for a legend.
class AnnotatedNodes {
 public:
  void update(const SceneVersion& before, const SceneVersion& now);

  /// The job's version is the one that it was last updated to.
  ShownAnnotations shown(const RenderJob& job) const;

 private:
  std::set<Slot> slots_;
};

/// The em of a node's text, in the job's pixels.
int font_size(const RenderJob& job, const SceneNode& node);

/// Whether a camera of that world sees the instance.
bool is_in_world(const SceneVersion& version, const SceneNode& node, std::uint32_t index,
                 std::uint32_t world);

/// An instance's linear colour or else `plain`, with its style's opacity and its fading at that
/// distance from the eye.
glm::vec4 annotation_color(const SceneNode& node, std::uint32_t index, double distance,
                           const glm::vec4& plain);

}  // namespace oriel
