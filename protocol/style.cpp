#include "protocol/style.hpp"

namespace oriel {

std::vector<Slot> NodeStyle::materials() const {
  std::vector<Slot> slots{material, overlay};
  for (const auto& [name, slot] : remap) slots.push_back(slot);
  return slots;
}

const Style& style_of(const SceneNode& node) {
  static const Style plain;
  return node.style ? node.style->values : plain;
}

Slot drawn_material(const SceneVersion& version, const SceneNode& node) {
  if (!node.style) return node.material;
  if (node.style->material != kNoSlot) return node.style->material;
  if (node.material == kNoSlot) return kNoSlot;
  // Loading puts "MODEL/" before the names in a file, which a remap may leave out.
  for (std::string_view name = version.materials.get(node.material)->name;;) {
    if (const auto found = node.style->remap.find(name); found != node.style->remap.end()) {
      return found->second;
    }
    const std::size_t slash = name.find('/');
    if (slash == std::string_view::npos) return node.material;
    name.remove_prefix(slash + 1);
  }
}

Patch style_difference(const Patch* before, const Patch* now) {
  if (before == now) return {};
  Patch patch = now != nullptr ? *now : Patch();
  if (before != nullptr) {
    for (const auto& entry : *before) patch.try_emplace(entry.first);
  }
  return patch;
}

}  // namespace oriel
