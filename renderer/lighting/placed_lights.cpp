#include "renderer/lighting/placed_lights.hpp"

#include "protocol/materials/illumination.hpp"
#include "schemas/settings.hpp"

namespace oriel {

bool has_extent(const Light& light) {
  if (light.kind == LightKind::directional) return light.angular_diameter > 0;
  return is_area(light) || light.radius > 0;
}

LightFeatures::LightFeatures(const SceneVersion& version, const Settings& settings)
    : sun_shadows(settings.sun.enabled && settings.shadows.enabled),
      soft_suns(sun_shadows && settings.sun.angular_diameter > 0) {
  version.lights.for_each([&](Slot, const SceneLight& item) {
    const Light& light = *item.values;
    if (!light.enabled) return;
    probes |= light.kind == LightKind::probe;
    fog_volumes |= light.kind == LightKind::fog;
    if (!shines(light)) return;
    lights = true;
    areas |= is_area(light);
    projectors |= light.projector != nullptr;
    if (!light.shadows || !settings.shadows.enabled) return;
    const bool distant = light.kind == LightKind::directional;
    (distant ? distant_shadows : lamp_shadows) = true;
    (distant ? soft_suns : soft_lamps) |= has_extent(light);
  });
}

unsigned LightFeatures::bits() const {
  unsigned bits = 0;
  for (const bool used : {lights, areas, projectors, probes, sun_shadows, distant_shadows,
                          lamp_shadows, soft_suns, soft_lamps, fog_volumes}) {
    bits = 2 * bits + static_cast<unsigned>(used);
  }
  return bits;
}

}  // namespace oriel
