#include "renderer/lighting/panorama_store.hpp"

#include <glad/gl.h>

#include <glm/gtc/packing.hpp>

#include "protocol/error.hpp"
#include "renderer/lighting/environment_filter.hpp"
#include "renderer/shared_glsl.hpp"

namespace oriel {
namespace {

constexpr int kWidestPanorama = 2048;
/// With room for the buffer's growth, they fit the storage block of 128 MiB that OpenGL promises.
constexpr std::uint64_t kMostPanoramaTexels = 28 << 20;
constexpr int kProbeSamples = 96;

}  // namespace

PanoramaStore::PanoramaStore(Workshop& workshop) : environments_(workshop, pack) {}

PanoramaStore::Packed PanoramaStore::pack(const TextureData& image, const std::stop_token& stop) {
  const FilteredEnvironment filtered = filter_environment(image, stop);
  Packed packed{.width = kWidestPanorama, .scale = filtered.scale};
  const auto append = [&](const Panorama& level) {
    for (const glm::vec3& texel : level.texels) packed.texels.push_back(glm::packF3x9_E1x5(texel));
  };
  for (const Panorama& level : filtered.levels) {
    if (level.width <= kWidestPanorama) append(level);
  }
  append(filtered.irradiance);
  return packed;
}

std::shared_ptr<DevicePanorama> PanoramaStore::allocate(std::uint64_t count, int width,
                                                        float scale) {
  auto panorama = std::make_shared<DevicePanorama>(allocator_, count, width, scale);
  if (panorama->texels.end() > kMostPanoramaTexels) {
    panorama.reset();
    environments_.drop_unused(0);
    panorama = std::make_shared<DevicePanorama>(allocator_, count, width, scale);
  }
  if (panorama->texels.end() > kMostPanoramaTexels) {
    throw Error(ErrorCode::limit_exceeded, "",
                "reflection probes and the environments of nodes exceed 112 MiB");
  }
  memory_.reserve(panorama->texels.end() * sizeof(std::uint32_t), true);
  return panorama;
}

std::shared_ptr<DevicePanorama> PanoramaStore::get(const TexturePtr& image) {
  return environments_.get(image, [&](const Packed& packed) {
    auto panorama = allocate(packed.texels.size(), packed.width, packed.scale);
    memory_.write(panorama->texels.first(), packed.texels);
    return panorama;
  });
}

std::shared_ptr<DevicePanorama> PanoramaStore::make_probe(int side) {
  return allocate(glsl::texels_before(4 * side, glsl::kRoughestPanoramaWidth / 2), 4 * side, 1);
}

void PanoramaStore::filter_probe(gl::Device& device, const gl::Texture& faces,
                                 const DevicePanorama& probe) const {
  faces.bind(glsl::kReflectionUnit);
  device.programs().use({"lighting/filter_probe.comp"});
  for (int width = probe.width; width >= glsl::kRoughestPanoramaWidth; width /= 2) {
    glUniform1i(0,
                static_cast<int>(probe.texels.first()) + glsl::texels_before(probe.width, width));
    glUniform1i(1, width);
    glUniform1i(2, width == probe.width ? 1 : kProbeSamples);
    gl::dispatch({width, width / 2}, {8, 8}, 1);
  }
  gl::barrier();
}

void PanoramaStore::bind() const {
  if (memory_.size() != 0) memory_.bind_storage(glsl::kPanoramaStorage);
}

}  // namespace oriel
