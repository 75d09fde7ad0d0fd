#include "renderer/lighting/shading_inputs.hpp"

#include <algorithm>
#include <map>

#include "protocol/materials/illumination.hpp"
#include "protocol/transforms.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/geometry/views.hpp"
#include "renderer/lighting/sun_frame.hpp"
#include "schemas/light.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace {

glsl::LightRecord record_of(const Light& light, float exposure) {
  const CellAndOffset position(light.position);
  glsl::LightRecord record = light_record(light, exposure);
  record.cell = position.cell;
  record.offset = position.offset;
  return record;
}

}  // namespace

std::vector<glsl::LightRecord> light_records(const SceneVersion& version, float exposure) {
  std::vector<const SceneLight*> lights;
  version.lights.for_each([&](Slot, const SceneLight& light) {
    if (light.values->enabled) lights.push_back(&light);
  });
  std::sort(lights.begin(), lights.end(),
            [](const auto* a, const auto* b) { return a->name < b->name; });
  std::vector<glsl::LightRecord> records;
  records.reserve(lights.size());
  for (const SceneLight* light : lights) {
    const SceneNode* parent = version.nodes.get(light->parent);
    if (parent == nullptr) records.push_back(record_of(*light->values, exposure));
    for (std::uint32_t i = 0; parent != nullptr && i < parent->count; ++i) {
      const Transform frame = world_transform(version, *parent, i);
      Light carried = *light->values;
      carried.position = frame.linear * carried.position + frame.position;
      carried.direction = frame.linear * glm::dvec3(carried.direction);
      if (const int world = world_of(version, *parent, i); world != kEveryWorld)
        carried.world = world;
      // A scale of zero hides a node, and so its light.
      if (glm::determinant(frame.linear) != 0) records.push_back(record_of(carried, exposure));
    }
  }
  // Equal keys keep their order in a multimap.
  std::multimap<int, const glsl::LightRecord*> by_world;
  for (const glsl::LightRecord& record : records) by_world.emplace(record.world, &record);
  std::vector<glsl::LightRecord> sorted;
  sorted.reserve(records.size());
  for (const auto& [world, record] : by_world) sorted.push_back(*record);
  return sorted;
}

glsl::Shading shading_block(const Settings& settings, const DeviceEnvironment* image) {
  const float exposure = settings.tone.exposure;
  const glm::mat3 sun = sun_axes(settings.sun.direction);
  const EnvironmentSettings& environment = settings.environment;
  const BackgroundSettings& background = settings.background;
  glsl::Shading block{
      .to_sun = sun[2],
      .sun_irradiance = settings.sun.color * settings.sun.intensity * exposure,
      .sun_right = sun[0],
      .sun_down = sun[1],
      .inverse_gamma = 1 / settings.tone.gamma,
      .background_blur = background.blur * background.blur,
      .background_alpha = background.mode == BackgroundMode::transparent ? 0.0F : 1.0F,
      .exposure = exposure};
  set_gradient(block, environment, exposure);
  if (image != nullptr) {
    block.environment_scale = environment.intensity * exposure * image->scale();
    block.roughest_level = static_cast<float>(image->roughest_level());
  }

  if (background.mode == BackgroundMode::color) {
    block.background_mean = background.color * background.intensity * exposure;
  } else if (image != nullptr) {
    block.background_scale = block.environment_scale * background.intensity;
  } else {
    block.background_mean = block.environment_mean * background.intensity;
    block.background_slope = block.environment_slope * background.intensity;
  }
  const bool gradual =
      block.background_slope != glm::vec3(0) || block.background_scale * background.blur > 0;
  block.background_dither = gradual ? block.background_alpha : 0;
  const int samples = settings.msaa.samples;
  for (int i = 0; i < samples; ++i) {
    block.sample_offsets[i] = {sample_offset(i, samples) - sample_offset(0, samples), 0, 0};
  }
  return block;
}

}  // namespace oriel
