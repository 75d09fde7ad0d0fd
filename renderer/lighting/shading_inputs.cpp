#include "renderer/lighting/shading_inputs.hpp"

#include <algorithm>

#include "renderer/geometry/cells.hpp"
#include "renderer/geometry/views.hpp"
#include "renderer/lighting/sun_frame.hpp"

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

}  // namespace

std::vector<glsl::LightRecord> light_records(const SceneVersion& version, float exposure) {
  std::vector<const SceneLight*> lights;
  version.lights.for_each([&](Slot, const SceneLight& light) {
    if (light.values.enabled) lights.push_back(&light);
  });
  std::sort(lights.begin(), lights.end(),
            [](const auto* a, const auto* b) { return a->name < b->name; });
  std::vector<glsl::LightRecord> records;
  records.reserve(lights.size());
  for (const SceneLight* light : lights) records.push_back(record_of(light->values, exposure));
  return records;
}

glsl::Shading shading_block(const Settings& settings) {
  const float exposure = settings.tone.exposure;
  const glm::mat3 sun = sun_axes(settings.sun.direction);
  const EnvironmentSettings& environment = settings.environment;
  const float cosine = std::cos(glm::radians(environment.rotation));
  const float sine = std::sin(glm::radians(environment.rotation));
  const float half = environment.intensity * exposure / 2;
  glsl::Shading block{
      .to_sun = sun[2],
      .sun_irradiance = settings.sun.color * settings.sun.intensity * exposure,
      .sun_right = sun[0],
      .sun_down = sun[1],
      .inverse_gamma = 1 / settings.tone.gamma,
      .environment_up =
          glm::mat3(cosine, sine, 0, -sine, cosine, 0, 0, 0, 1) * unit(environment.up),
      .exposure = exposure,
      .environment_mean = (environment.sky_color + environment.ground_color) * half,
      .environment_slope = (environment.sky_color - environment.ground_color) * half};

  const BackgroundSettings& background = settings.background;
  block.background_alpha = background.mode == BackgroundMode::transparent ? 0 : 1;
  if (background.mode == BackgroundMode::environment) {
    block.background_mean = block.environment_mean * background.intensity;
    block.background_slope = block.environment_slope * background.intensity;
    block.background_dither = block.background_slope != glm::vec3(0) ? 1 : 0;
  } else if (background.mode == BackgroundMode::color) {
    block.background_mean = background.color * background.intensity * exposure;
  }
  const int samples = settings.msaa.samples;
  for (int i = 0; i < samples; ++i) {
    block.sample_offsets[i] = {sample_offset(i, samples) - sample_offset(0, samples), 0, 0};
  }
  return block;
}

}  // namespace oriel
