#include "renderer/geometry/scan_conversion.hpp"

#include <doctest/doctest.h>

#include <glm/gtc/constants.hpp>
#include <random>
#include <vector>

namespace oriel::test {
namespace {

constexpr int kScanSide = 24;
const glm::ivec4 kScanned(0, 0, kScanSide - 1, kScanSide - 1);
/// The depth is 1 / t.
constexpr scan::Volume kVolume{.near = 0.1, .depth_scale = 0, .depth_bias = 1};

scan::Corners in_first_lane(const glm::vec4& p) {
  return kVolume.snapped({Four{p.x}, Four{p.y}, Four{p.z}, Four{p.w}});
}

struct Scanned {
  std::vector<int> counts = std::vector<int>(std::size_t{kScanSide} * kScanSide);
  std::vector<float> depths = std::vector<float>(counts.size());

  void add(scan::Corner a, scan::Corner b, scan::Corner c, int hidden = 0) {
    scan::triangle(a, b, c, kScanned, hidden, [&](int x, int y, float depth) {
      ++counts.at(y * kScanSide + x);
      depths[y * kScanSide + x] = depth;
    });
  }

  long with_count(int count) const { return std::ranges::count(counts, count); }
};

}  // namespace

TEST_CASE("triangles that tile the picture cover each pixel once, also on edges and corners") {
  std::mt19937 random(1);
  for (const int cell : {1, 2, 3, 5, 16, 100}) {
    CAPTURE(cell);
    // Corners on quarter pixels put many pixels exactly on edges.
    const int side = kScanSide / cell + 4;
    std::uniform_int_distribution quarters(-cell / 2, cell / 2);
    std::vector<scan::Corners> corners;
    for (int i = 0; i < side * side; ++i) {
      const glm::vec2 shift{quarters(random), quarters(random)};
      const glm::vec2 place = glm::vec2(cell * (glm::ivec2(i % side, i / side) - 1)) + shift / 4.0F;
      corners.push_back(in_first_lane({place, 1, 1}));
    }
    Scanned shown;
    Scanned culled;
    for (int i = 0; i < side * (side - 1); ++i) {
      if (i % side == side - 1) continue;
      for (const auto& [b, c] : {std::pair(i + 1, i + side + 1), {i + side + 1, i + side}}) {
        if (scan::may_cover(corners[i], corners[b], corners[c], kScanned, -1)[0] == 0) continue;
        shown.add(corners[i][0], corners[b][0], corners[c][0], -1);
        culled.add(corners[i][0], corners[b][0], corners[c][0], 1);
      }
    }
    CHECK(shown.with_count(1) == kScanSide * kScanSide);
    CHECK(culled.with_count(0) == kScanSide * kScanSide);
  }
}

TEST_CASE("a fan of huge triangles that the near plane cuts has no crack, and its plane's depth") {
  std::mt19937 random(2);
  std::uniform_real_distribution<float> share(0, 1);
  for (const float radius : {30.0F, 1e3F, 1e5F}) {
    CAPTURE(radius);
    // The plane t = 2 + y, through a pinhole with a focal length of 20.
    const auto seen = [](glm::vec2 p) {
      const float t = 2 + p.y;
      return glm::vec4(20.0F * p + 12 * t, t, t);
    };
    std::vector<glm::vec4> rim;
    for (int i = 0; i < 40; ++i) {
      const float angle = glm::two_pi<float>() * (static_cast<float>(i) + share(random)) / 40;
      rim.push_back(seen(radius * glm::vec2(std::cos(angle), std::sin(angle))));
    }
    Scanned scanned;
    for (std::size_t i = 0; i < rim.size(); ++i) {
      const auto [corners, count] = kVolume.clipped({seen({0.25, 0}), rim[i], rim[(i + 1) % 40]});
      for (int k = 2; k < count; ++k) scanned.add(corners[0], corners[k - 1], corners[k]);
    }
    CHECK(scanned.with_count(1) == kScanSide * kScanSide);
    for (int y = 0; y < kScanSide; ++y) {
      CHECK(scanned.depths[y * kScanSide + 5] ==
            doctest::Approx((1 - (y - 12) / 20.0) / 2).epsilon(2e-3));
    }
  }
}

}  // namespace oriel::test
