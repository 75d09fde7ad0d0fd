#include "client_cpp/viewer/orbit.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace oriel::viewer {
namespace {

constexpr double kFov = 45;
constexpr double kNearest = 1e-4;
constexpr double kFarthest = 1e8;
constexpr double kFrameMargin = 1.15;

/// Half the picture's height, a metre from the eye.
double slope() { return std::tan(glm::radians(kFov) / 2); }

glm::dvec3 across(const Orbit& orbit, Spot spot) {
  return (orbit.right() * spot.x + orbit.down() * spot.y) * (2 * orbit.distance * slope());
}

glm::dvec3 column(const Camera& camera, std::size_t index) {
  const auto& m = camera.world_from_camera;
  return {m[index], m[4 + index], m[8 + index]};
}

/// Metres in one height of the picture.
double span_at(const Camera& camera, double depth) {
  return (camera.projection == Projection::orthographic ? 1 : depth) * camera.height / camera.K[4];
}

}  // namespace

glm::dvec3 Orbit::right() const {
  return {-std::sin(glm::radians(yaw)), std::cos(glm::radians(yaw)), 0};
}

glm::dvec3 Orbit::forward() const {
  const glm::dvec3 level = glm::cross(glm::dvec3(0, 0, 1), right());
  return level * std::cos(glm::radians(pitch)) - glm::dvec3(0, 0, std::sin(glm::radians(pitch)));
}

glm::dvec3 Orbit::down() const { return glm::cross(forward(), right()); }

void Orbit::turn(double by_yaw, double by_pitch) {
  yaw = std::remainder(yaw + by_yaw, 360);
  pitch = std::clamp(pitch + by_pitch, -90.0, 90.0);
}

void Orbit::look_around(double by_yaw, double by_pitch) {
  const glm::dvec3 eye = target - forward() * distance;
  turn(by_yaw, by_pitch);
  target = eye + forward() * distance;
}

void Orbit::pan(Spot shift) { target -= across(*this, shift); }

void Orbit::zoom(double factor, Spot spot) {
  const double next = std::clamp(distance * factor, kNearest, kFarthest);
  target += across(*this, spot) * (1 - next / distance);
  distance = next;
}

void Orbit::focus(const glm::dvec3& point) {
  const double beyond = glm::dot(point - target, forward());
  if (!orthographic && distance + beyond < kNearest) return;
  target += forward() * beyond;
  if (!orthographic) distance += beyond;
}

void Orbit::fly(const glm::dvec3& move) {
  target += (right() * move.x + glm::dvec3(0, 0, move.z)) * distance;
  // Coming closer changes nothing in an orthographic picture.
  if (orthographic) return zoom(std::exp(-move.y));
  target += forward() * (move.y * distance);
}

void Orbit::frame(const Box& box, double aspect) {
  target = box.centre();
  if (box.low == box.high) return;
  distance = kNearest;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 side(corner & 1, corner >> 1 & 1, corner >> 2);
    const glm::dvec3 offset = (box.high - box.low) * (side - 0.5);
    const double aside =
        std::max(std::abs(glm::dot(offset, right())) / aspect, std::abs(glm::dot(offset, down())));
    const double beyond = orthographic ? 0 : glm::dot(offset, forward());
    distance = std::clamp(aside * kFrameMargin / slope() - beyond, distance, kFarthest);
  }
}

Camera Orbit::camera(ImageSize size, const Box& content) const {
  const double clear =
      glm::distance(target, content.centre()) + glm::distance(content.low, content.high);
  // Made at the origin, since far from it a near eye and its target would be one number.
  const Point ahead = point_of(forward());
  const Point up = point_of(-down());
  Camera made = orthographic ? Camera::orthographic({}, ahead, 2 * distance * slope(), size, up)
                             : Camera::look_at({}, ahead, kFov, size, up);
  const glm::dvec3 eye = target - forward() * (orthographic ? std::max(distance, clear) : distance);
  for (int axis = 0; axis < 3; ++axis) made.world_from_camera[4 * axis + 3] = eye[axis];
  made.near = std::min(made.near, distance / 100);
  return made;
}

Orbit between(const Orbit& from, const Orbit& to, double share) {
  return {.target = from.target + (to.target - from.target) * share,
          .yaw = from.yaw + std::remainder(to.yaw - from.yaw, 360) * share,
          .pitch = std::lerp(from.pitch, to.pitch, share),
          .distance = from.distance * std::pow(to.distance / from.distance, share),
          .orthographic = to.orthographic};
}

glm::dvec3 eye_of(const Camera& camera) { return column(camera, 3); }

double depth_of(const Camera& camera, const glm::dvec3& point) {
  return glm::dot(point - eye_of(camera), column(camera, 2));
}

glm::dvec3 unproject(const Camera& camera, Spot spot, double depth) {
  const Spot aside = spot * span_at(camera, depth);
  return eye_of(camera) + column(camera, 0) * aside.x + column(camera, 1) * aside.y +
         column(camera, 2) * depth;
}

Spot project(const Camera& camera, const glm::dvec3& point) {
  const glm::dvec3 offset = point - eye_of(camera);
  return Spot(glm::dot(offset, column(camera, 0)), glm::dot(offset, column(camera, 1))) /
         span_at(camera, std::max(depth_of(camera, point), kNearest));
}

Camera probe(Camera camera, Spot spot) {
  camera.K[2] = -spot.x * camera.height;
  camera.K[5] = -spot.y * camera.height;
  camera.width = camera.height = 1;
  return camera;
}

}  // namespace oriel::viewer
