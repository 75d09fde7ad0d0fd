#include "protocol/materials/material_record.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "protocol/materials/draw_state.hpp"
#include "protocol/materials/slots.hpp"

namespace oriel {
namespace {

static_assert(static_cast<unsigned>(DiffuseMode::burley) == glsl::kBurley &&
              static_cast<unsigned>(DiffuseMode::toon) == glsl::kToonDiffuse &&
              static_cast<unsigned>(SpecularMode::schlick_ggx) == glsl::kSchlickGgx &&
              static_cast<unsigned>(SpecularMode::disabled) == glsl::kNoSpecular);

void remove_layers(Material& m) {
  m.specular = 1;
  m.specular_color = glm::vec3(1);
  m.clearcoat = m.anisotropy = m.iridescence = m.subsurface = m.rim = m.thin_transmission = 0;
  m.sheen_color = m.transmittance = m.backlight = glm::vec3(0);
  m.two_sided_lighting = false;
  m.transmission = std::max(m.transmission, std::exchange(m.refraction, 0));
}

bool enters_the_body(const Material& m) {
  return m.diffuse_mode == DiffuseMode::lambert_wrap || m.subsurface > 0 ||
         m.transmittance != glm::vec3(0) || m.backlight != glm::vec3(0);
}

std::uint32_t flags_of(const Material& m) {
  const ShadingModel model = m.shading_model;
  const bool unlit = model == ShadingModel::unlit;
  const auto flag = [](bool set, std::uint32_t bit) { return set ? bit : 0; };
  const auto steps = [&](float response) {
    return flag(m.weather_response, std::lround(response * glsl::kResponseSteps));
  };
  return static_cast<unsigned>(m.diffuse_mode) | static_cast<unsigned>(m.specular_mode) << 2 |
         flag(unlit, glsl::kUnlit) | flag(model == ShadingModel::simple, glsl::kSimple) |
         flag(model == ShadingModel::lambert || model == ShadingModel::toon, glsl::kNoMetal) |
         flag(m.alpha_mode == AlphaMode::opaque || cuts_by_alpha(m), glsl::kIgnoresAlpha) |
         flag(lit_from_behind(m), glsl::kLitFromBehind) |
         flag(m.mapping == Mapping::world_triplanar, glsl::kWorldMapping) |
         flag(m.foliage_type != FoliageType::none, glsl::kFoliage) |
         steps(m.wet_response) << glsl::kWetResponseShift |
         steps(m.snow_response) << glsl::kSnowResponseShift |
         flag(unlit && m.lightmap_texture.image, glsl::kLitByLightmap);
}

}  // namespace

Material as_drawn(Material m) {
  for (const SlotKind& kind : slot_kinds()) {
    if (!kind.shows(m)) m.*kind.member = {};
  }
  switch (m.shading_model) {
    case ShadingModel::standard:
      break;
    case ShadingModel::unlit:
      remove_layers(m);
      m.transmission = 0;
      m.diffuse_mode = DiffuseMode::lambert;
      m.specular_mode = SpecularMode::ggx;
      break;
    case ShadingModel::simple:
      remove_layers(m);
      break;
    case ShadingModel::lambert:
      m.diffuse_mode = DiffuseMode::lambert;
      m.specular_mode = SpecularMode::disabled;
      break;
    case ShadingModel::toon:
      m.diffuse_mode = DiffuseMode::toon;
      m.specular_mode = SpecularMode::toon;
      break;
  }
  return m;
}

bool lit_from_behind(const Material& m) {
  return enters_the_body(m) || m.two_sided_lighting || m.thin_transmission > 0;
}

glsl::MaterialRecord record_of(const Material& m) {
  const float amplitude = (m.ior - 1) / (m.ior + 1);
  const glm::vec3 finish(m.finish_roughness, m.finish_color, m.finish_bump);
  return {.emissive = m.emissive,
          .reflectance = amplitude * amplitude,
          .alpha_cutoff = cuts_by_alpha(m) ? m.alpha_cutoff : 0,
          .flags = flags_of(m),
          .specular_color = m.specular_color,
          .specular = m.specular,
          .triplanar_sharpness = m.mapping == Mapping::uv ? 0 : m.triplanar_sharpness,
          .ior = m.ior,
          .clearcoat = m.clearcoat,
          .clearcoat_roughness = m.clearcoat_roughness,
          .sheen_color = m.sheen_color,
          .sheen_roughness = m.sheen_roughness,
          .absorption = -glm::log(glm::max(m.attenuation_color, 1e-12F)) / m.attenuation_distance,
          .thickness = m.thickness,
          .transmission = m.transmission,
          .anisotropy = m.anisotropy,
          .anisotropy_direction = direction_at(m.anisotropy_rotation),
          .iridescence = m.iridescence,
          .iridescence_ior = m.iridescence_ior,
          .iridescence_thickness = m.iridescence_thickness,
          .wrap = m.subsurface * m.subsurface_color,
          .scatter_depth = enters_the_body(m) ? m.subsurface_depth : 0,
          .transmittance = m.transmittance,
          .refraction = m.refraction,
          .backlight = m.backlight,
          .toon_bands = static_cast<float>(m.toon_bands),
          .thin_transmission = m.thin_transmission * m.thin_transmission_color,
          .back_diffuse = m.two_sided_lighting ? m.back_diffuse : 0,
          .rim = {m.rim, m.rim_tint, m.rim_power},
          .toon_softness = m.toon_softness,
          .finish = {finish == glm::vec3(0) ? 0 : m.finish_size, finish},
          .occlusion = m.occlusion};
}

}  // namespace oriel
