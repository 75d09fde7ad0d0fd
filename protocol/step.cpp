#include "protocol/step.hpp"

#include <set>

namespace oriel {

std::vector<Resource> resources_of(const Step& step) {
  std::vector<Resource> resources;
  std::set<Hash> seen;
  const auto add = [&](const auto& resource) {
    if (resource && seen.insert(resource->hash).second) resources.emplace_back(resource);
  };
  const auto add_textures = [&](const Patch& patch) {
    for (const auto& entry : patch) {
      if (const auto* texture = std::get_if<TexturePtr>(&entry.second.data)) add(*texture);
    }
  };
  const auto add_all = [&](const auto& edit) {
    if constexpr (requires { edit.geometry; }) add(edit.geometry.mesh);
    if constexpr (requires { edit.patch; }) add_textures(edit.patch);
    if constexpr (requires { edit.style; }) add_textures(edit.style);
  };
  for (const Edit& edit : step.edits) std::visit(add_all, edit);
  return resources;
}

}  // namespace oriel
