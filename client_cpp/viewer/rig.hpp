#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "client_cpp/link/waiting.hpp"
#include "client_cpp/viewer/orbit.hpp"

namespace oriel::viewer {

/// An orbit that can glide, and ride on a body.
class Rig {
 public:
  using Change = std::function<void(Orbit&)>;

  /// While a body is followed, the target is an offset from it.
  const Orbit& orbit() const { return orbit_; }
  /// Its id, or 0.
  std::uint32_t followed() const { return followed_; }
  glm::dvec3 relative(const glm::dvec3& point) const { return point - origin_; }
  /// Whether the user has moved it yet.
  bool touched() const { return touched_; }
  bool gliding() const { return glide_.has_value(); }

  /// Moves at once, but not as the user's choice.
  void place(const Change& change) { change(orbit_); }
  void move(const Change& change);
  void glide(const Change& change);
  /// An orthographic view, which lasts until the user turns away.
  void look_from(double yaw, double pitch);
  void follow(std::uint32_t id, const glm::dvec3& position);
  /// Where the followed body now is.
  void saw_body_at(const glm::dvec3& position) { origin_ = position; }
  void stop_following();

  /// Brings a glide up to the present.
  void advance();

 private:
  struct Glide {
    Orbit from;
    Orbit to;
    Clock::time_point start;
  };

  void rebase(const glm::dvec3& origin);

  Orbit orbit_;
  std::optional<Glide> glide_;
  std::uint32_t followed_ = 0;
  glm::dvec3 origin_{0};
  bool touched_ = false;
  /// Only the choice of a side made it orthographic.
  bool side_on_ = false;
};

}  // namespace oriel::viewer
