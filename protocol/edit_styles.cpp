// SceneEditor's edits of styles. A style is resolved here, once, and handed down to descendants, so
// that readers of a version never walk the tree for it.

#include "protocol/checks.hpp"
#include "protocol/scene_editor.hpp"
#include "protocol/style.hpp"

namespace oriel {

void SceneEditor::patch_style(SceneNode& node, const Patch& patch) {
  if (!patch.empty()) {
    Patch own = node.own_style ? *node.own_style : Patch();
    cache_textures(own);
    try {
      apply_patch(own, whole_patch(style_fields(), patch));
    } catch (const Error& error) {
      throw under("style", error);
    }
    node.own_style = own.empty() ? nullptr : std::make_shared<const Patch>(std::move(own));
  }
  const SceneNode* parent = draft_.nodes.get(node.parent);
  node.style = parent != nullptr ? parent->style : nullptr;
  if (!node.own_style) return;

  auto style = std::make_shared<NodeStyle>();
  if (node.style) style->layer = node.style->layer;
  const bool hidden = !style_of(node).visible;
  apply_patch(style->layer, *node.own_style);
  if (hidden) style->layer["visible"] = false;
  style->values = resolve_style(style->layer);
  style->material = own_material(node.owner, style->values.material, "style.material");
  style->overlay = own_material(node.owner, style->values.overlay, "style.overlay");
  for (const auto& [from, to] : style->values.remap) {
    style->remap[from] = own_material(node.owner, to, "style.remap");
  }
  node.style = std::move(style);
}

void SceneEditor::hand_style_down(Slot slot) {
  for (const Slot below : family_of(slot)) {
    if (below == slot) continue;
    const SceneNode& old = *draft_.nodes.get(below);
    auto node = std::make_shared<SceneNode>(old);
    patch_style(*node, {});
    nodes_.change_style(old.style.get(), node->style.get());
    draft_.nodes.set(below, std::move(node));
  }
}

}  // namespace oriel
