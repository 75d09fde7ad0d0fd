#include "protocol/lens.hpp"

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

namespace oriel {

bool has_lens(const Camera& camera) {
  return camera.projection == Projection::fisheye || camera.distortion != std::array<double, 8>{};
}

Lens::Lens(const Camera& camera)
    : fisheye_(camera.projection == Projection::fisheye),
      intrinsics_(camera.K),
      coefficients_(camera.distortion) {
  // Out to 172 degrees from a fisheye's axis, and to 89.4 from a pinhole's.
  constexpr int kSteps = 2000;
  for (int step = 1; step <= kSteps; ++step) {
    const double radius = fisheye_ ? 3.0 * step / kSteps : std::tan(1.56 * step / kSteps);
    const auto [distorted, slope] = distort_radius(radius);
    if (!(slope > 0 && distorted > distorted_limit_)) break;
    limit_ = radius;
    distorted_limit_ = distorted;
  }
}

std::array<double, 2> Lens::distort_radius(double radius) const {
  const auto& k = coefficients_;
  const double s = radius * radius;
  if (fisheye_) {
    return {radius * (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3])))),
            1 + s * (3 * k[0] + s * (5 * k[1] + s * (7 * k[2] + s * 9 * k[3])))};
  }
  const double above = 1 + s * (k[0] + s * (k[1] + s * k[4]));
  const double above_slope = 1 + s * (3 * k[0] + s * (5 * k[1] + s * 7 * k[4]));
  const double below = 1 / (1 + s * (k[5] + s * (k[6] + s * k[7])));
  const double below_slope = s * (2 * k[5] + s * (4 * k[6] + s * 6 * k[7]));
  return {radius * above * below, (above_slope - above * below * below_slope) * below};
}

double Lens::undistort_radius(double distorted) const {
  if (distorted >= distorted_limit_) return limit_;
  // Newton's method, kept within a shrinking bracket.
  double low = 0;
  double high = limit_;
  double radius = std::min(distorted, limit_);
  for (int round = 0; round < 60; ++round) {
    const auto [value, slope] = distort_radius(radius);
    if (std::abs(value - distorted) < 1e-10) break;
    (value < distorted ? low : high) = radius;
    radius -= (value - distorted) / slope;
    if (!(radius > low && radius < high)) radius = (low + high) / 2;
  }
  return radius;
}

std::optional<std::array<double, 2>> Lens::distort(const Point& direction) const {
  const glm::dvec2 across(direction[0], direction[1]);
  const double length = glm::length(across);
  const double radius = fisheye_ ? std::atan2(length, direction[2]) : length / direction[2];
  if (!(radius >= 0 && radius < limit_)) return {};
  const glm::dvec2 outward = length > 0 ? across / length : across;
  glm::dvec2 seen = outward * distort_radius(radius)[0];
  if (!fisheye_) {
    const glm::dvec2 p{coefficients_[3], coefficients_[2]};
    seen += (2 * glm::dot(p, outward) * outward + p) * (radius * radius);
  }
  return {{seen.x, seen.y}};
}

Lens::Ray Lens::ray(double x, double y) const {
  const auto& K = intrinsics_;
  const double v = (y - K[5]) / K[4];
  const glm::dvec2 seen{(x - K[2] - K[1] * v) / K[0], v};
  const double distorted = glm::length(seen);
  const double radius = undistort_radius(distorted);
  const glm::dvec2 outward = distorted > 0 ? seen / distorted : seen;
  if (fisheye_) {
    const glm::dvec2 across = outward * std::sin(radius);
    return {{across.x, across.y, std::cos(radius)}, distorted < distorted_limit_};
  }

  // The radial solution is close enough to start Newton's method with the tangential terms.
  const glm::dvec2 start = outward * radius;
  const glm::dvec2 p{coefficients_[3], coefficients_[2]};
  glm::dvec2 at = start;
  for (int round = 0; round < 20; ++round) {
    const double r = std::max(glm::length(at), 1e-12);
    if (r > limit_) break;
    const auto [value, slope] = distort_radius(r);
    const double factor = value / r;
    const glm::dvec2 miss = at * (factor + 2 * glm::dot(p, at)) + p * (r * r) - seen;
    if (glm::dot(miss, miss) < 1e-18) return {{at.x, at.y, 1}, true};
    const glm::dmat2 jacobian = glm::dmat2(factor + 2 * glm::dot(p, at)) +
                                glm::outerProduct(at, at * ((slope - factor) / (r * r)) + 2.0 * p) +
                                glm::outerProduct(2.0 * p, at);
    at -= glm::inverse(jacobian) * miss;
  }
  return {{start.x, start.y, 1}, false};
}

}  // namespace oriel
