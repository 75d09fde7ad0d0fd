#include <algorithm>

#include "client_cpp/arrays.hpp"
#include "client_cpp/models/loaded.hpp"

namespace oriel::inline client {

Array<float> LoadedModel::Part::tinted(const Array<float>& tints) const {
  if (is_mark) return colors;
  Array<float> tint = copy && tints.size() > 4 ? tints.slice(std::size_t{4} * *copy, 4) : tints;
  if (colors.empty()) return tint;
  if (tint.empty()) return colors;
  std::vector<float> product(std::max(colors.size(), tint.size()));
  for (std::size_t i = 0; i < product.size(); ++i) {
    product[i] = colors[i % colors.size()] * tint[i % tint.size()];
  }
  return Array(std::move(product));
}

ModelHandle::ModelHandle(Node root, std::shared_ptr<const LoadedModel> loaded)
    : Node(std::move(root)), loaded_(std::move(loaded)) {}

const std::vector<std::string>& ModelHandle::joint_names() const { return loaded_->joint_names; }
const std::vector<std::string>& ModelHandle::link_names() const { return loaded_->link_names; }
const std::vector<std::string>& ModelHandle::camera_names() const { return loaded_->camera_names; }
const std::vector<std::string>& ModelHandle::variants() const { return loaded_->variants; }
const ImportReport& ModelHandle::report() const { return loaded_->report; }

Node ModelHandle::link(const std::string& name) const {
  const LoadedModel::Part& part = find_part(loaded_->links, name, "link");
  return {session_, part.name, part.serial};
}

Node ModelHandle::node(const std::string& name) const {
  const LoadedModel::Part& part = find_part(loaded_->nodes, name, "node");
  return {session_, part.name, part.serial};
}

void ModelHandle::set_colors(const ArrayView& colors) const {
  const Array<float> rgba = read_colors(colors, {"colors", name_, count(), true});
  Session::Editor editor = session_->edit();
  for (const auto& [name, part] : loaded_->nodes) {
    const SceneNode* node = part.find(editor);
    if (node == nullptr || node->geometry.kind == ShapeKind::none) continue;
    editor.apply(UpdateNode{.name = part.name, .instances = {.colors = part.tinted(rgba)}});
  }
}

void ModelHandle::remove() const {
  Session::Editor editor = session_->edit();
  living(editor, name_, serial_);
  editor.apply(RemoveNode{name_});
  for (const std::string& material : loaded_->materials) {
    try {
      editor.apply(RemoveMaterial{material});
    } catch (const Error& error) {
      // One that another node has taken up stays.
      if (error.code() != ErrorCode::name_in_use) throw;
    }
  }
}

}  // namespace oriel::inline client
