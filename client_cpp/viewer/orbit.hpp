// The camera as the user steers it. It moves as the browser viewer's does.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "protocol/camera.hpp"

namespace oriel::viewer {

inline glm::dvec3 vector_of(const Point& p) { return {p[0], p[1], p[2]}; }
inline Point point_of(const glm::dvec3& v) { return {v.x, v.y, v.z}; }

/// A place in the picture from its centre, x right and y down, in heights of the picture.
using Spot = glm::dvec2;

struct Box {
  glm::dvec3 low{-1};
  glm::dvec3 high{1};

  glm::dvec3 centre() const { return (low + high) / 2.0; }
  bool operator==(const Box&) const = default;
};

struct Orbit {
  glm::dvec3 target{0};
  /// Degrees: about Z from +X to the eye, and by which the eye is above the target.
  double yaw = -55;
  double pitch = 25;
  double distance = 6;
  /// All depths then have the scale that the target's has.
  bool orthographic = false;

  glm::dvec3 right() const;
  glm::dvec3 down() const;
  glm::dvec3 forward() const;

  void turn(double by_yaw, double by_pitch);
  /// The eye stays, and the target swings.
  void look_around(double by_yaw, double by_pitch);
  /// What lies at the target's depth moves by `shift` in the picture.
  void pan(Spot shift);
  /// Multiplies the distance. What shows at `spot` stays there.
  void zoom(double factor, Spot spot = {0, 0});
  /// Slides the target along the line of sight to the depth of `point`. The picture stays.
  void focus(const glm::dvec3& point);
  /// To the right, ahead and up, in distances to the target.
  void fly(const glm::dvec3& move);
  /// From the same side, as near as shows the whole box.
  void frame(const Box& box, double aspect);

  /// An orthographic eye stands clear of `content`, or zooming in would cut bodies open.
  Camera camera(ImageSize size, const Box& content) const;

  bool operator==(const Orbit&) const = default;
};

/// Part of the way, turning the short way round.
Orbit between(const Orbit& from, const Orbit& to, double share);

glm::dvec3 eye_of(const Camera& camera);
double depth_of(const Camera& camera, const glm::dvec3& point);
/// The point that shows at `spot`, this far along the optical axis.
glm::dvec3 unproject(const Camera& camera, Spot spot, double depth);
Spot project(const Camera& camera, const glm::dvec3& point);
/// A camera of one pixel, which sees what `camera` sees at `spot`.
Camera probe(Camera camera, Spot spot);

}  // namespace oriel::viewer
