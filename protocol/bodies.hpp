// Where a version's instances are, and how large. Plain functions, for any thread.
#pragma once

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <limits>
#include <map>
#include <optional>

#include "protocol/bounds.hpp"
#include "protocol/transforms.hpp"

namespace oriel {

inline Point to_point(const glm::dvec3& v) { return {v.x, v.y, v.z}; }
inline glm::dvec3 to_vector(const Point& p) { return {p[0], p[1], p[2]}; }

/// Visits every node. Throws `unknown_name`, with `path`, if no instance has that id.
Rider instance_with_id(const SceneVersion& version, std::uint32_t id, const char* path);

/// The rotation in a transform that may scale, shear or mirror. It keeps the x axis and the
/// plane of x and y.
glm::dmat3 rotation_of(const glm::dmat3& linear);

/// From the instance's frame to the world's, without scale.
Transform rigid_pose(const SceneVersion& version, const Rider& instance);

/// Whether `node` is `ancestor`, or lies below it.
bool descends_from(const SceneVersion& version, const SceneNode& node, const SceneNode& ancestor);

Bounds transformed(const Bounds& bounds, const Transform& transform);

/// Gives the bounds of a node's geometry in its own frame, and measures each mesh once.
class LocalBounds {
 public:
  Bounds operator()(const SceneNode& node);

 private:
  std::map<const float*, Bounds> meshes_;
};

/// Of one instance with all that it carries, or else of the node's instances in that world. Where
/// these draw nothing, it holds their origins; with no such instance, it is empty.
Bounds body_bounds(const SceneVersion& version, const SceneNode& node,
                   std::optional<std::uint32_t> index, std::uint32_t world = 0);

/// Of what `frame_scene` shows.
Bounds scene_bounds(const SceneVersion& version, std::uint32_t world, const LayerFilter& layers);

}  // namespace oriel
