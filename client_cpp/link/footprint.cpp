#include "client_cpp/link/footprint.hpp"

namespace oriel::inline client {
namespace {

std::size_t array_bytes(const Instances& instances, const Array<float>& vertices) {
  const std::size_t words = instances.xyz.size() + 2 * instances.xyz64.size() +
                            instances.xyzw.size() + instances.scales.size() +
                            instances.colors.size() + instances.worlds.size() +
                            instances.scalars.size() + vertices.size();
  return 4 * words;
}

std::size_t texture_bytes(const Patch& patch) {
  std::size_t bytes = 0;
  for (const auto& [path, value] : patch) {
    const auto* texture = value.get<TexturePtr>();
    if (texture != nullptr && *texture) bytes += size_bytes(*texture);
  }
  return bytes;
}

}  // namespace

std::size_t bytes_of(const Edit& edit) {
  std::size_t bytes = kOverheadBytes;
  if (const auto* update = std::get_if<UpdateNode>(&edit)) {
    bytes += array_bytes(update->instances, update->vertices) + 4 * update->vertex_scalars.size();
    bytes += update->texts.size() + texture_bytes(update->style);
  } else if (const auto* add = std::get_if<AddNode>(&edit)) {
    bytes += array_bytes(add->instances, add->vertices) + 4 * add->vertex_scalars.size();
    bytes += add->texts.size() + texture_bytes(add->style);
    if (add->geometry.mesh) bytes += size_bytes(add->geometry.mesh);
  } else if (const auto* material = std::get_if<SetMaterial>(&edit)) {
    bytes += texture_bytes(material->patch);
  } else if (const auto* light = std::get_if<SetLight>(&edit)) {
    bytes += texture_bytes(light->patch);
  } else if (const auto* settings = std::get_if<SetSettings>(&edit)) {
    bytes += texture_bytes(settings->patch);
  }
  return bytes;
}

std::size_t bytes_of(const Picture& picture) {
  return picture.cameras.size() * sizeof(Camera) + texture_bytes(picture.settings);
}

std::size_t array_bytes_of(const Edit& edit) {
  return std::visit(
      [](const auto& item) -> std::size_t {
        if constexpr (requires { item.instances; })
          return array_bytes(item.instances, item.vertices);
        return 0;
      },
      edit);
}

}  // namespace oriel::inline client
