#include "client_cpp/viewer/rig.hpp"

#include <cmath>

namespace oriel::viewer {

void Rig::move(const Change& change) {
  touched_ = true;
  glide_.reset();
  const Orbit before = orbit_;
  change(orbit_);
  if (side_on_ && (orbit_.yaw != before.yaw || orbit_.pitch != before.pitch)) {
    orbit_.orthographic = false;
  }
  side_on_ = side_on_ && orbit_.orthographic;
}

void Rig::glide(const Change& change) {
  touched_ = true;
  // Keys that follow each other quickly add up, as they would with a pause between them.
  Orbit to = glide_ ? glide_->to : orbit_;
  change(to);
  glide_ = {orbit_, to, Clock::now()};
  advance();
}

void Rig::look_from(double yaw, double pitch) {
  side_on_ = side_on_ || !orbit_.orthographic;
  glide([&](Orbit& orbit) {
    orbit.yaw = yaw;
    orbit.pitch = pitch;
    orbit.orthographic = true;
  });
}

void Rig::follow(std::uint32_t id, const glm::dvec3& position) {
  followed_ = id;
  rebase(position);
  glide([](Orbit& orbit) { orbit.target = glm::dvec3(0); });
}

void Rig::stop_following() {
  followed_ = 0;
  rebase(glm::dvec3(0));
}

void Rig::advance() {
  constexpr double kSeconds = 0.28;
  if (!glide_) return;
  const double left = 1 - seconds_since(glide_->start) / kSeconds;
  orbit_ = left > 0 ? between(glide_->from, glide_->to, 1 - std::pow(left, 3)) : glide_->to;
  if (left <= 0) glide_.reset();
}

void Rig::rebase(const glm::dvec3& origin) {
  const glm::dvec3 shift = origin_ - origin;
  origin_ = origin;
  orbit_.target += shift;
  if (!glide_) return;
  glide_->from.target += shift;
  glide_->to.target += shift;
}

}  // namespace oriel::viewer
