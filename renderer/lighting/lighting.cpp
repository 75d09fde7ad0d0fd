#include "renderer/lighting/lighting.hpp"

#include <algorithm>
#include <limits>
#include <numbers>
#include <utility>

#include "protocol/checks.hpp"
#include "protocol/materials/illumination.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/lighting/light_grids.hpp"

namespace oriel {
namespace {

/// Fewer lights in a world than this are never cut short.
constexpr std::size_t kManyLights = 16;

constexpr double kLightCellReaches = 0.7;

/// `faintest` is the irradiance that may be left out, or 0.
LightVolume volume_of(const Light& light, const glsl::LightRecord& record, double faintest) {
  LightVolume volume{light.world, light.position, std::numeric_limits<double>::infinity(),
                     record.direction, std::numbers::pi};
  if (light.kind == LightKind::directional) return volume;
  if (light.kind == LightKind::spot) volume.angle = glm::radians(light.outer_angle);
  if (is_area(light)) volume.angle = std::numbers::pi / 2;
  if (light.range > 0) {
    volume.reach = light.range;
  } else if (faintest > 0) {
    const float strongest = std::max({record.intensity.r, record.intensity.g, record.intensity.b});
    volume.reach = std::min(std::sqrt(strongest / faintest) + glm::length(record.half_size), 1e17);
  }
  return volume;
}

/// The line that falls to 0 at a distance, over the last `share` of it; or 1, for no distance.
glm::vec2 fade_line(float distance, float share) {
  if (distance == 0) return {0, 1};
  return glm::vec2(-1 / std::max(distance, 1e-12F), 1) / share;
}

}  // namespace

bool Lighting::request(const SceneVersion& version, TextureStore& textures) {
  bool ready = true;
  version.lights.for_each([&](Slot, const SceneLight& item) {
    const Light& light = *item.values;
    if (light.enabled && light.projector != nullptr && shines(light)) {
      ready &= textures.request(light.projector, TextureUse::color);
    }
  });
  return ready;
}

void Lighting::begin(const RenderJob& job, std::shared_ptr<const LightingTexels> decals) {
  const Settings& settings = job.settings;
  features_ = {*job.version, settings};
  std::vector<PlacedLight> placed = place_lights(*job.version);
  if (light_texels_ == 0 || placed != placed_ || settings.tone.exposure != exposure_ ||
      settings.lights.cutoff != cutoff_ || decals != decals_) {
    light_texels_ = uploaded_ = 0;
    placed_ = std::move(placed);
    exposure_ = settings.tone.exposure;
    cutoff_ = settings.lights.cutoff;
    list_casters();
    list_lights();
    decals_ = std::move(decals);
    texels_[glsl::kDecalHeaderTexel].x = texels_.size();
    if (decals_) texels_.insert(texels_.end(), decals_->begin(), decals_->end());
    light_texels_ = texels_.size();
  }

  const GroundReflectionSettings& mirror = settings.ground_reflection;
  const CellAndOffset height(glm::dvec3(0, 0, mirror.height));
  const glsl::Ground ground{height.cell.z, height.offset.z, mirror.strength, mirror.blur};
  // Even a shader that reads none of it may count the block as active.
  if (mirror.enabled || ground_.size() == 0) ground_.assign(std::span(&ground, 1));
  ground_.bind_uniform(glsl::kGroundBlock, 0, sizeof ground);
}

void Lighting::list_casters() {
  casters_ = {{kEveryWorld, {}}};
  for (const PlacedLight& placed : placed_) {
    const Light& light = placed.values;
    if (light.shadows && shines(light)) casters_[light.world].push_back(&light);
  }
  most_lamps_ = 0;
  for (const auto& [world, own] : casters_) {
    const std::vector<const Light*> all = casters(world);
    const std::size_t distant = std::ranges::count(all, LightKind::directional, &Light::kind);
    check_limit(distant, kMostDistantLights, "directional lights with shadows in a world",
                "lights");
    check_limit(all.size() - distant, kMostLamps, "lamps with shadows in a world", "lights");
    most_lamps_ = std::max(most_lamps_, all.size() - distant);
  }
}

std::vector<const Light*> Lighting::casters(int world) const {
  std::vector<const Light*> all = casters_.at(kEveryWorld);
  if (const auto own = casters_.find(world); world != kEveryWorld && own != casters_.end()) {
    all.insert(all.end(), own->second.begin(), own->second.end());
  }
  return all;
}

void Lighting::list_lights() {
  texels_.assign(glsl::kLightingHeaderTexels, glm::uvec4(0));
  std::map<int, std::size_t> counts;
  for (const PlacedLight& placed : placed_) ++counts[placed.values.world];
  std::map<int, int> slots;
  std::vector<LightVolume> volumes;
  std::vector<std::shared_ptr<DeviceTexture>> projectors;
  for (const PlacedLight& placed : placed_) {
    const Light& light = placed.values;
    if (!shines(light)) continue;
    glsl::LightRecord record = light_record(light, exposure_);
    // A world's own lights and those in every world each get half of what may be lost.
    const std::size_t count = counts[light.world];
    const double faintest = count < kManyLights ? 0 : cutoff_ / (2 * static_cast<double>(count));
    const LightVolume& volume = volumes.emplace_back(volume_of(light, record, faintest));
    const CellAndOffset position(light.position);
    record.cell = position.cell;
    record.offset = position.offset;
    record.reach = static_cast<float>(std::min(volume.reach, 3e38));
    record.fade = fade_line(light.fade_distance, light.fade_share);
    record.shadow_fade = fade_line(light.shadow_distance, light.fade_share);
    if (light.shadows) {
      record.shadow_slot = ++slots.try_emplace(light.world, slots[kEveryWorld]).first->second;
    }
    if (light.projector != nullptr) {
      projectors.push_back(textures_.get(light.projector, TextureUse::color));
      record.projector_texel = projectors.back()->first_texel();
      record.projector_size = light.projector->width | light.projector->height << 16;
      const float spread = std::tan(glm::radians(std::clamp(light.outer_angle, 1e-3F, 89.0F)));
      record.projector_scale =
          light.kind == LightKind::directional ? 1.0F / light.size : glm::vec2(0.5F / spread);
    }
    append_record(texels_, record);
  }
  append_light_grids(volumes, kLightCellReaches, texels_);
  projectors_ = std::move(projectors);
  // They may have moved the texels.
  if (!projectors_.empty()) textures_.bind();
}

void Lighting::upload(const LightingTexels& probes, const LightingTexels& environments) {
  texels_.resize(light_texels_);
  const glm::uvec4 lists(light_texels_, probes.size() / glsl::kProbeTexels,
                         light_texels_ + probes.size(), environments.size());
  if (std::exchange(texels_[1], lists) != lists) uploaded_ = 0;
  texels_.insert(texels_.end(), probes.begin(), probes.end());
  texels_.insert(texels_.end(), environments.begin(), environments.end());
  table_.reserve(std::span(texels_).size_bytes(), true);
  table_.buffer().write(uploaded_, std::span(texels_).subspan(uploaded_));
  uploaded_ = light_texels_;
  table_.bind(glsl::kLightingUnit);
}

void Lighting::upload_pages(const LightingTexels& pages) {
  table_.reserve((texels_.size() + pages.size()) * sizeof(glm::uvec4), true);
  table_.buffer().write(texels_.size(), pages);
  table_.bind(glsl::kLightingUnit);
}

void Lighting::add_options(gl::Options& options) const {
  options.set("LIGHTS", features_.lights)
      .set("AREA_LIGHTS", features_.areas)
      .set("PROJECTORS", features_.projectors);
}

}  // namespace oriel
