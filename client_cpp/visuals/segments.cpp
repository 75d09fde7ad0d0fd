// Lines, arrows and contacts: one glyph for each row of two arrays.
#include <fmt/core.h>

#include <cmath>

#include "client_cpp/visuals/visual.hpp"
#include "protocol/glyphs.hpp"

namespace oriel::inline client {
namespace {

class Segments : public Visual {
 public:
  Segments(Form form, const NamedArray& first, const NamedArray& second, double scale)
      : form_(form), arrays_{first, second}, scale_(scale) {
    if (!std::isfinite(scale)) {
      throw Error(ErrorCode::out_of_range, "scale",
                  fmt::format("must be finite, but is {}", scale));
    }
    default_color = default_glyph_color(form);
  }

  std::vector<std::string_view> arguments() const override {
    return {arrays_[0].name, arrays_[1].name, "width"};
  }

  VisualPtr with(const NodeArrays& given, std::string_view node) const override {
    auto next = std::make_shared<Segments>(*this);
    next->read(given, node);
    Glyphs glyphs(next->items);
    for (std::size_t i = 0; i < next->items; ++i) next->write(glyphs, i);
    next->instances = std::move(glyphs).finish();
    return next;
  }

  Shape shape(const NodeArrays& given) const {
    for (const NamedArray& array : arrays_) require_array(given.*array.member, {array.name});
    return glyph_shape(form_, *this, given);
  }

 private:
  void read(const NodeArrays& given, std::string_view node) {
    for (const std::size_t k : {0, 1}) {
      const ArrayView& view = given.*arrays_[k].member;
      if (view) rows_[k] = read_points(view, {arrays_[k].name, node});
    }
    const std::size_t first = rows_[0].size() / 3;
    const std::size_t second = rows_[1].size() / 3;
    if (first != second && first != 1 && second != 1) {
      throw array_error(ErrorCode::invalid_argument, {arrays_[1].name, node},
                        fmt::format("has shape ({}, 3), but {} has shape ({}, 3)", second,
                                    arrays_[0].name, first));
    }
    items = first == 1 ? second : first;
    check_instances(items, arrays_[0].name, node);
    width_.read(given.width, "width", node, items);
  }

  void write(Glyphs& glyphs, std::size_t i) const {
    const glm::dvec3 first = point_at(rows_[0], i);
    const glm::dvec3 second = point_at(rows_[1], i);
    if (form_ == Form::lines) return glyphs.line(i, first, second, width_[i]);
    if (form_ == Form::arrows) return glyphs.arrow(i, first, scale_ * second, width_[i]);
    glyphs.contact(i, first, scale_ * second, width_[i]);
  }

  Form form_;
  std::array<NamedArray, 2> arrays_;
  double scale_;
  std::array<Array<double>, 2> rows_;
  Lengths width_{default_glyph_width(form_)};
};

}  // namespace

Lines::Lines(const ArrayView& starts, const ArrayView& ends, const ArrayView& width)
    : Shape(Segments(Form::lines, {"starts", &NodeArrays::starts}, {"ends", &NodeArrays::ends}, 1)
                .shape({.starts = starts, .ends = ends, .width = width})) {}

Arrows::Arrows(const ArrayView& origins, const ArrayView& vectors, const ArrayView& width,
               double scale)
    : Shape(Segments(Form::arrows, {"origins", &NodeArrays::origins},
                     {"vectors", &NodeArrays::vectors}, scale)
                .shape({.origins = origins, .vectors = vectors, .width = width})) {}

Contacts::Contacts(const ArrayView& xyz, const ArrayView& forces, const ArrayView& width,
                   double scale)
    : Shape(Segments(Form::contacts, {"xyz", &NodeArrays::xyz}, {"forces", &NodeArrays::forces},
                     scale)
                .shape(
                    {.xyz = xyz, .forces = forces ? forces : ArrayView(0, 0, 0), .width = width})) {
}

}  // namespace oriel::inline client
