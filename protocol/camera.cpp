#include "protocol/camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec3.hpp>

#include "protocol/checks.hpp"
#include "protocol/limit_table.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

void require(bool condition, const char* path, const char* reason) {
  if (!condition) throw Error(ErrorCode::invalid_argument, path, reason);
}

void require_range(bool condition, double value, const char* path, const char* expected) {
  if (condition) return;
  throw Error(ErrorCode::out_of_range, path, fmt::format("is {}; expected {}", value, expected));
}

void check_size(ImageSize size) {
  require(size[0] > 0 && size[1] > 0, "camera.size", "the width and height must be at least 1");
  ceilings().check(Limit::image_side, std::max(size[0], size[1]), "camera.size");
}

void check_fov(double fov) {
  require_range(fov > 0 && fov < 180, fov, "camera.fov", "more than 0 and less than 180 degrees");
}

void check_world(std::uint32_t world) {
  require_range(world <= std::numeric_limits<std::int32_t>::max(), world, "camera.world",
                "0 to 2147483647");
}

glm::dvec3 checked_point(const Point& point, const char* path) {
  require(all_bounded(std::span(point)), path, "must be finite");
  return {point[0], point[1], point[2]};
}

std::array<double, 16> look_at_pose(const Point& eye_point, const Point& target, const Point& up) {
  const glm::dvec3 eye = checked_point(eye_point, "camera.eye");
  const glm::dvec3 toward = checked_point(target, "camera.target") - eye;
  const glm::dvec3 upward = checked_point(up, "camera.up");
  require(glm::length(toward) > 0, "camera.target", "is the same point as the eye");
  require(glm::length(upward) > 0, "camera.up", "must not be zero");
  const glm::dvec3 z = glm::normalize(toward);
  glm::dvec3 x = glm::cross(z, glm::normalize(upward));
  if (glm::length(x) < 1e-9) {
    x = glm::cross(z, std::abs(z.y) < 0.9 ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, 1));
  }
  x = glm::normalize(x);
  const glm::dvec3 y = glm::cross(z, x);
  return {x.x, y.x, z.x, eye.x, x.y, y.y, z.y, eye.y, x.z, y.z, z.z, eye.z, 0, 0, 0, 1};
}

std::array<double, 9> centred_intrinsics(double focal, ImageSize size) {
  return {focal, 0, (size[0] - 1.0) / 2, 0, focal, (size[1] - 1.0) / 2, 0, 0, 1};
}

Camera make_camera(Projection projection, const std::array<double, 9>& K, ImageSize size,
                   const std::array<double, 16>& pose, std::span<const double> distortion = {}) {
  Camera camera{projection, size[0], size[1], K, {}, pose};
  std::copy(distortion.begin(), distortion.end(), camera.distortion.begin());
  validate(camera);
  return camera;
}

void check_pose(const std::array<double, 16>& m) {
  constexpr const char* kPath = "camera.world_from_camera";
  require(all_bounded(std::span(m)), kPath, "must be finite");
  // Wide enough for a rotation that was typed with three decimals.
  const auto close = [](double a, double b) { return std::abs(a - b) <= 2e-3; };
  const auto tiny = [](double a) { return std::abs(a) <= 1e-6; };
  require(tiny(m[12]) && tiny(m[13]) && tiny(m[14]) && tiny(m[15] - 1), kPath,
          "the last row must be 0, 0, 0, 1; is the matrix transposed?");
  const glm::dvec3 x{m[0], m[4], m[8]};
  const glm::dvec3 y{m[1], m[5], m[9]};
  const glm::dvec3 z{m[2], m[6], m[10]};
  require(close(glm::length(x), 1) && close(glm::length(y), 1) && close(glm::dot(x, y), 0) &&
              close(glm::distance(glm::cross(x, y), z), 0),
          kPath, "must be a rotation and a translation, with no scale or mirror");
}

void check_lens(const Camera& camera) {
  const auto& K = camera.K;
  require(all_bounded(std::span(K)), "camera.K", "must be finite");
  require(K[3] == 0 && K[6] == 0 && K[7] == 0 && K[8] == 1, "camera.K",
          "must be [[fx, skew, cx], [0, fy, cy], [0, 0, 1]]; is it transposed?");
  require(K[0] > 1e-15 && K[4] > 1e-15, "camera.K", "fx and fy must be positive");

  const std::span<const double> distortion = camera.distortion;
  require(all_bounded(distortion), "camera.distortion", "must be finite");
  const auto zero_from = [&](int first) {
    return std::all_of(distortion.begin() + first, distortion.end(),
                       [](double k) { return k == 0; });
  };
  require(camera.projection != Projection::orthographic || zero_from(0), "camera.distortion",
          "an orthographic camera has none");
  require(camera.projection != Projection::fisheye || zero_from(4), "camera.distortion",
          "a fisheye has 4 coefficients");
}

}  // namespace

Camera Camera::look_at(const Point& eye, const Point& target, double fov, ImageSize size,
                       const Point& up) {
  check_fov(fov);
  const double focal = size[1] / (2 * std::tan(glm::radians(fov) / 2));
  return make_camera(Projection::pinhole, centred_intrinsics(focal, size), size,
                     look_at_pose(eye, target, up));
}

Camera Camera::orthographic(const Point& eye, const Point& target, double height, ImageSize size,
                            const Point& up) {
  require_range(height > 0 && std::isfinite(height), height, "camera.height", "metres above 0");
  return make_camera(Projection::orthographic, centred_intrinsics(size[1] / height, size), size,
                     look_at_pose(eye, target, up));
}

Camera Camera::from_intrinsics(const std::array<double, 9>& K, ImageSize size,
                               const std::array<double, 16>& world_from_camera,
                               std::span<const double> distortion) {
  const std::size_t count = distortion.size();
  if (count == 12 || count == 14) {
    // cv::calibrateCamera pads its rational model to this length.
    require(std::ranges::all_of(distortion.subspan(8), [](double k) { return k == 0; }),
            "camera.distortion", "thin prism and tilt terms, after the first 8, must be 0");
    distortion = distortion.first(8);
  } else {
    require(count == 0 || count == 4 || count == 5 || count == 8, "camera.distortion",
            "expected 4, 5 or 8 coefficients: k1, k2, p1, p2[, k3[, k4, k5, k6]]");
  }
  return make_camera(Projection::pinhole, K, size, world_from_camera, distortion);
}

Camera Camera::fisheye(const std::array<double, 9>& K, ImageSize size,
                       const std::array<double, 16>& world_from_camera,
                       std::span<const double> distortion) {
  require(distortion.empty() || distortion.size() == 4, "camera.distortion",
          "expected 4 coefficients: k1, k2, k3, k4");
  return make_camera(Projection::fisheye, K, size, world_from_camera, distortion);
}

void validate(const Camera& camera) {
  require(camera.projection <= Projection::fisheye, "camera.projection", "is not a known one");
  check_size({camera.width, camera.height});
  check_lens(camera);
  check_pose(camera.world_from_camera);
  const bool flat = camera.projection == Projection::orthographic;
  require_range((flat ? camera.near >= 0 : camera.near >= 1e-15) && camera.near <= kMaxCoordinate,
                camera.near, "camera.near", flat ? "0 or more metres" : "metres above 0");
  require_range(camera.far > camera.near, camera.far, "camera.far", "more than near");
  if (!camera.parent.empty()) check_name(camera.parent, "camera.parent");
  check_world(camera.world);
}

void validate(const Framing& framing) {
  if (!framing.camera.empty()) {
    check_name(framing.camera, "camera");
    if (framing.eye || framing.target) {
      throw Error(ErrorCode::invalid_argument, "camera", "a named camera takes no eye or target");
    }
  }
  check_size(framing.size);
  check_fov(framing.fov);
  if (framing.eye) checked_point(*framing.eye, "camera.eye");
  if (framing.target) checked_point(*framing.target, "camera.target");
  if (framing.eye && framing.target) look_at_pose(*framing.eye, *framing.target, {0, 0, 1});
  check_world(framing.world);
}

}  // namespace oriel
