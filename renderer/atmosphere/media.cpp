#include "renderer/atmosphere/media.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "protocol/checks.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/lighting/placed_lights.hpp"

namespace oriel {
namespace {

/// Koschmieder's law: a contrast of 2% is left at the visibility.
float density_for(float visibility) {
  return visibility > 0 ? std::log(50.0F) / std::max(visibility, 1e-6F) : 0;
}

glsl::FogVolume fog_volume(const PlacedLight& placed, double time) {
  const Light& fog = placed.values;
  const double radius = fog.radius > 0 ? std::max<double>(fog.radius, 1e-6) : 1;
  const glm::dmat3 to_ball = glm::inverse(placed.carrier_axes) / radius;
  const glm::dvec3 rate = glm::dvec3(fog.drift) * (fog.noise_scale / radius);
  const CellAndOffset position(fog.position);
  return {.cell = position.cell,
          .world = fog.world,
          .offset = position.offset,
          .density = density_for(fog.visibility),
          .to_ball = glm::mat3(glm::transpose(to_ball)),
          .color = fog.color,
          .edge_fade = fog.edge_fade,
          .drift = {phase_at(time, rate.x), phase_at(time, rate.y), phase_at(time, rate.z)},
          .noise = fog.noise,
          .noise_scale = fog.noise_scale,
          .seed = static_cast<unsigned>(fog.seed)};
}

void add_fog(glsl::Air& air, const FogSettings& fog) {
  air.fog_color = fog.color;
  air.fog_density = density_for(fog.visibility);
  air.fog_depth = fog.depth;
  air.ground_density = density_for(fog.ground_visibility);
  air.ground_height = fog.height;
  air.ground_rate = 1 / fog.falloff;
  air.dimming = fog.dimming;
}

void add_mist(glsl::Air& air, const VolumetricFogSettings& mist) {
  air.sun_strength = mist.sun_strength;
  air.light_strength = mist.light_strength;
  air.ambient_strength = mist.ambient_strength;
  air.mist_density = density_for(mist.visibility);
  air.range = mist.range;
}

void add_water(glsl::Air& air, const UnderwaterSettings& water, double time) {
  const float clearest = std::max({water.tint.r, water.tint.g, water.tint.b});
  air.water_density = water.extinction * clearest / water.tint;
  air.water_height = water.height;
  air.water_tint = water.tint;
  air.caustic_strength = water.caustic_strength;
  air.caustics_a_metre = 1 / water.caustic_scale;
  air.wave_phase = phase_at(time, water.speed);
  air.wave_seed = static_cast<unsigned>(water.seed);
}

}  // namespace

bool has_fog_volumes(const SceneVersion& version) {
  bool found = false;
  version.lights.for_each([&](Slot, const SceneLight& light) {
    found |= light.values->enabled && light.values->kind == LightKind::fog;
  });
  return found;
}

std::vector<glsl::FogVolume> fog_volumes(const RenderJob& job) {
  std::map<int, std::size_t> counts{{kEveryWorld, 0}};
  for (const Camera& camera : job.cameras) counts[static_cast<int>(camera.world)] = 0;
  std::vector<glsl::FogVolume> volumes;
  for (const PlacedLight& placed : place_lights(*job.version)) {
    const int world = placed.values.world;
    if (placed.values.kind != LightKind::fog || !counts.contains(world)) continue;
    const std::size_t shared = world == kEveryWorld ? 0 : counts[kEveryWorld];
    check_limit(++counts[world] + shared, kMostFogVolumes, "fog volumes in a world", "lights");
    volumes.push_back(fog_volume(placed, job.version->time));
  }
  return volumes;
}

glsl::Air air_block(const Settings& settings, double time,
                    const std::vector<glsl::FogVolume>& volumes) {
  const float strength = 1e-3F * settings.aerial_perspective.strength;
  glsl::Air air{.fog_color = glm::vec3(1),
                .anisotropy = settings.fog.anisotropy,
                .sun_strength = 1,
                .ambient_strength = 1,
                .shared_volumes = static_cast<int>(
                    std::ranges::count(volumes, kEveryWorld, &glsl::FogVolume::world)),
                .volumes = static_cast<int>(volumes.size()),
                .molecule_density = glsl::molecule_scattering() * strength,
                .haze_density = settings.sky.haze / glsl::kHazeHeight * strength,
                .altitude = settings.sky.altitude};
  if (settings.fog.enabled) add_fog(air, settings.fog);
  if (settings.volumetric_fog.enabled) add_mist(air, settings.volumetric_fog);
  if (settings.underwater.enabled) add_water(air, settings.underwater, time);
  return air;
}

bool atmosphere_moves(const RenderJob& job) {
  const Settings& settings = job.settings;
  return settings.clouds.enabled || settings.underwater.enabled || has_fog_volumes(*job.version);
}

}  // namespace oriel
