#include "renderer/lighting/shading_inputs.hpp"

#include "protocol/materials/illumination.hpp"
#include "renderer/geometry/views.hpp"
#include "renderer/lighting/sun_frame.hpp"
#include "schemas/light.hpp"
#include "schemas/settings.hpp"

namespace oriel {

glsl::Shading shading_block(const Settings& settings, const DeviceEnvironment* image) {
  const float exposure = settings.tone.exposure;
  const glm::mat3 sun = sun_axes(settings.sun.direction);
  const EnvironmentSettings& environment = settings.environment;
  const BackgroundSettings& background = settings.background;
  glsl::Shading block{
      .to_sun = sun[2],
      .sun_irradiance = settings.sun.color * settings.sun.intensity * exposure,
      .shadow_samples = settings.shadows.samples,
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
  const bool gradual = block.background_slope != glm::vec3(0) ||
                       block.background_scale * background.blur > 0 ||
                       (settings.sky.enabled && block.background_scale > 0);
  block.background_dither = gradual ? block.background_alpha : 0;
  const int samples = settings.msaa.samples;
  for (int i = 0; i < samples; ++i) {
    block.sample_offsets[i] = {sample_offset(i, samples) - sample_offset(0, samples), 0, 0};
  }
  return block;
}

}  // namespace oriel
