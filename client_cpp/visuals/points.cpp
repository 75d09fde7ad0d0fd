// Points cost only their positions, unless they differ in radius or some must be hidden.
#include <algorithm>

#include "client_cpp/visuals/visual.hpp"
#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/glyphs.hpp"
#include "protocol/limits.hpp"

namespace oriel::inline client {
namespace {

bool is_drawn(float radius) { return radius > 1e-12F && radius < kMaxCoordinate; }

/// Moves each point that is not finite to the origin, and lists those.
template <class T>
std::vector<std::uint32_t> mend(Array<T>& xyz) {
  std::vector<std::uint32_t> bad;
  if (all_bounded(xyz.span())) return bad;
  Buffer<T> mended(xyz.size());
  std::ranges::copy(xyz, mended.data());
  for (std::size_t i = 0; 3 * i < xyz.size(); ++i) {
    if (all_bounded(xyz.span().subspan(3 * i, 3))) continue;
    std::fill_n(&mended[3 * i], 3, 0);
    bad.push_back(static_cast<std::uint32_t>(i));
  }
  xyz = std::move(mended).freeze();
  return bad;
}

class PointSet : public Visual {
 public:
  /// `unit` is the radius at a scale of 1.
  explicit PointSet(float unit) : unit_(unit) {}

  std::vector<std::string_view> arguments() const override { return {"xyz", "radius"}; }

  VisualPtr with(const NodeArrays& given, std::string_view node) const override {
    auto next = std::make_shared<PointSet>(*this);
    if (given.xyz) {
      Instances& points = next->instances = {.scales = instances.scales};
      read_positions(given.xyz, {"xyz", node}, points);
      next->items = (points.xyz.size() + points.xyz64.size()) / 3;
      check_instances(next->items, "xyz", node);
      next->hidden_ = points.xyz.empty() ? mend(points.xyz64) : mend(points.xyz);
    }
    next->radius_.read(given.radius, "radius", node, next->items);
    if (given.radius || next->items != items || next->hidden_ != hidden_) {
      next->instances.scales = next->scales();
    }
    return next;
  }

 private:
  Array<float> scales() const {
    const bool alike = radius_.is_one_for_all() && hidden_.empty();
    if (alike && radius_[0] == unit_) return {};
    Buffer<float> result(3 * (alike ? 1 : items));
    for (std::size_t i = 0; 3 * i < result.size(); ++i) {
      const float scale = radius_[i] / unit_;
      std::fill_n(&result[3 * i], 3, is_drawn(radius_[i]) && scale < kMaxCoordinate ? scale : 0);
    }
    for (const std::size_t i : hidden_) std::fill_n(&result[3 * i], 3, 0);
    return std::move(result).freeze();
  }

  float unit_;
  Lengths radius_{kDefaultPointRadius};
  std::vector<std::uint32_t> hidden_;
};

}  // namespace

Points::Points(const ArrayView& xyz, const ArrayView& radius) {
  require_array(xyz, {"xyz"});
  float unit = kDefaultPointRadius;
  if (radius && row_count(radius, 1) == 1) {
    if (const float given = read_floats(radius, {"radius"})[0]; is_drawn(given)) unit = given;
  }
  geometry = {
      .kind = ShapeKind::ellipsoid, .half_extents = {unit, unit, unit}, .form = Form::points};
  visual = PointSet(unit).with({.xyz = xyz, .radius = radius}, "");
}

}  // namespace oriel::inline client
