// Each trail is a ring of lines, in which a move overwrites the oldest.
#include <algorithm>
#include <glm/geometric.hpp>

#include "client_cpp/visuals/visual.hpp"
#include "protocol/glyphs.hpp"

namespace oriel::inline client {
namespace {

class TrailSet : public Visual {
 public:
  explicit TrailSet(std::uint32_t length) {
    if (length == 0) throw Error(ErrorCode::out_of_range, "length", "must be at least 1");
    instances_an_item = length;
    default_color = opaque(0.02F, 0.5F, 0.7F);
  }

  std::vector<std::string_view> arguments() const override { return {"xyz", "width"}; }

  VisualPtr with(const NodeArrays& given, std::string_view node) const override {
    auto next = std::make_shared<TrailSet>(*this);
    next->moved_ = bool{given.xyz};
    if (given.xyz) {
      next->last_ = read_points(given.xyz, {"xyz", node});
      next->items = next->last_.size() / 3;
    }
    check_instances(next->items * instances_an_item, "xyz", node);
    next->width_.read(given.width, "width", node, next->items);
    next->reused = {};
    if (given.xyz) next->extend(*this);
    return next;
  }

  VisualPtr after_cut(bool fresh) const override {
    auto next = std::make_shared<TrailSet>(*this);
    if (!fresh || !moved_) next->last_ = {};
    next->extend(TrailSet(1));
    return next;
  }

 private:
  /// Continues `before` to the last points. A trail that begins, or had a gap, begins as a dot.
  void extend(const TrailSet& before) {
    Glyphs glyphs(count());
    const std::size_t kept = std::min(before.items, items) * instances_an_item;
    glyphs.keep(before.instances, kept);
    for (std::size_t i = kept; i < count(); ++i) glyphs.hide(i);
    std::vector<std::uint8_t> overwritten(count());
    for (std::size_t i = 0; 3 * i < last_.size(); ++i) {
      const glm::dvec3 to = point_at(last_, i);
      const glm::dvec3 from = 3 * i < before.last_.size() ? point_at(before.last_, i) : to;
      glyphs.line(i * instances_an_item + oldest_, std::isfinite(glm::length(from)) ? from : to, to,
                  width_[i]);
      overwritten[i * instances_an_item + oldest_] = 1;
    }
    if (before.items == items) reused = Array(std::move(overwritten));
    oldest_ = (oldest_ + 1) % instances_an_item;
    instances = std::move(glyphs).finish();
  }

  Array<double> last_;
  Lengths width_{0.01F};
  std::size_t oldest_ = 0;
  bool moved_ = false;
};

}  // namespace

Trails::Trails(const ArrayView& xyz, std::uint32_t length, const ArrayView& width)
    : Shape(glyph_shape(Form::lines, TrailSet(length), {.xyz = xyz, .width = width})) {}

}  // namespace oriel::inline client
