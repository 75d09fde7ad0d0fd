#include "renderer/lighting/shading_inputs.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>
#include <map>

#include "protocol/transforms.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/geometry/views.hpp"
#include "renderer/lighting/sun_frame.hpp"
#include "schemas/light.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace {

/// In double precision, since the square of a short or long direction may not fit in a float.
glm::vec3 unit(const glm::vec3& direction) { return glm::normalize(glm::dvec3(direction)); }

glsl::LightRecord record_of(const Light& light, float exposure) {
  const CellAndOffset position(light.position);
  const bool directional = light.kind == LightKind::directional;
  glsl::LightRecord record{.cell = position.cell,
                           .world = light.world,
                           .offset = position.offset,
                           .inverse_range = light.range > 0 && !directional ? 1 / light.range : 0,
                           .direction = unit(light.direction),
                           .directional = directional ? 1.0F : 0.0F,
                           .intensity = light.color * light.intensity * exposure,
                           .cone = {0, 1}};
  if (light.kind == LightKind::spot) {
    const float outer = std::cos(glm::radians(light.outer_angle));
    const float scale = 1 / std::max(std::cos(glm::radians(light.inner_angle)) - outer, 1e-5F);
    record.cone = {scale, -outer * scale};
  }
  return record;
}

/// The shortest turn from Z to `up`, and then the rotation about Z.
glm::mat3 environment_axes(const EnvironmentSettings& environment) {
  const glm::vec3 z(0, 0, 1);
  return glm::mat3_cast(glm::angleAxis(glm::radians(environment.rotation), z) *
                        glm::quat(z, unit(environment.up)));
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
      .environment_axes = environment_axes(environment),
      .background_blur = background.blur * background.blur,
      .background_alpha = background.mode == BackgroundMode::transparent ? 0.0F : 1.0F,
      .exposure = exposure};
  const float strength = environment.intensity * exposure;
  if (image != nullptr) {
    block.environment_scale = strength * image->scale();
    block.roughest_level = static_cast<float>(image->roughest_level());
  }
  if (image == nullptr || background.mode == BackgroundMode::image) {
    block.environment_mean = (environment.sky_color + environment.ground_color) * strength / 2.0F;
    block.environment_slope = (environment.sky_color - environment.ground_color) * strength / 2.0F;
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
