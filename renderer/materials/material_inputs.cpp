#include "renderer/materials/material_inputs.hpp"

#include <bit>

#include "renderer/materials/wind.hpp"
#include "renderer/renderer.hpp"

namespace oriel {
namespace {

void simplify(SceneFeatures& features) {
  for (const Features::Feature left_out :
       {Features::kFullShading, Features::kParallax, Features::kNormalMaps, Features::kSpecular,
        Features::kClearcoat, Features::kSheen, Features::kRefraction, Features::kAnisotropy,
        Features::kIridescence, Features::kScattering, Features::kRim}) {
    features.all.remove(left_out);
    features.see_through.remove(left_out);
  }
  features.all.add(Features::kSimple, true);
}

}  // namespace

SceneFeatures MaterialInputs::begin(const RenderJob& job, SceneFeatures features,
                                    gl::Programs& programs) {
  const Settings& settings = job.settings;
  if (settings.materials.simple) simplify(features);
  if (!settings.refraction.enabled) features.all.remove(Features::kRefraction);
  features.all.add(Features::kRefraction,
                   settings.geometry_refraction.enabled && features.has(Features::kTransmission));
  const bool windy = settings.wind.enabled && features.has(Features::kWind);
  programs.require(
      gl::Options().set("WIND", windy).set("BILLBOARDS", features.has(Features::kBillboards)),
      settings.textures.unit_limit);

  glsl::MaterialInputs block{
      .wind = windy ? wind_at(settings, job.version->time) : glsl::Wind{},
      .debug_view = glm::uvec4(static_cast<unsigned>(settings.materials.debug_view))};
  wind_ = std::bit_cast<WindState>(block.wind);
  // Even a shader that reads none of it may count the block as active.
  if (windy || block.debug_view.x != 0 || block_.size() == 0) block_.assign(std::span(&block, 1));
  block_.bind_uniform(glsl::kMaterialBlock, 0, sizeof block);
  return features;
}

}  // namespace oriel
