#include "client_cpp/annotations.hpp"

#include "client_cpp/client.hpp"
#include "client_cpp/session.hpp"
#include "client_cpp/visuals/visual.hpp"
#include "protocol/field_table.hpp"
#include "protocol/texts.hpp"

namespace oriel::inline client {
namespace {

/// Labels are placed, and hidden, as points are.
class LabelSet : public Visual {
 public:
  explicit LabelSet(VisualPtr points) : Visual(*points), points_(std::move(points)) {}

  std::vector<std::string_view> arguments() const override { return {"xyz", "texts"}; }

  VisualPtr with(const NodeArrays& given, std::string_view node) const override {
    return std::make_shared<LabelSet>(points_->with(given, node));
  }

 private:
  VisualPtr points_;
};

}  // namespace

Labels::Labels(const std::vector<std::string>& given) {
  annotation = Annotation::labels;
  layer = kDebugLayer;
  texts = pack_texts(given);
}

Labels::Labels(const ArrayView& xyz, const std::vector<std::string>& given) : Labels(given) {
  visual = std::make_shared<LabelSet>(Points(xyz).visual);
}

Grid::Grid(std::optional<double> spacing, std::optional<double> size) {
  annotation = Annotation::grid;
  layer = kDebugLayer;
  if (spacing) style["grid_spacing"] = *spacing;
  if (size) style["grid_size"] = *size;
  style = checked(style_fields(), style);
}

void Node::set_texts(const std::vector<std::string>& texts) const { set({.texts = texts}); }

void Node::set_style(const Patch& fields) const {
  Session::Editor editor = session_->edit();
  living(editor, name_, serial_);
  editor.apply(UpdateNode{.name = name_, .style = fields});
}

}  // namespace oriel::inline client
