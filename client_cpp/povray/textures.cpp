// From materials to POV-Ray's textures and interiors.
#include "client_cpp/povray/textures.hpp"

#include <algorithm>

#include "client_cpp/povray/pigments.hpp"
#include "protocol/materials/povray_look.hpp"
#include "protocol/text.hpp"

namespace oriel::povray {
namespace {

// clang-format off
constexpr auto kConvertedFields = std::to_array<std::string_view>({
    "shading_model", "specular_mode", "base_color", "metallic", "roughness", "emissive", "ior", "alpha_mode",
    "alpha_cutoff", "sides", "specular", "transmission", "thickness", "attenuation_color",
    "attenuation_distance", "base_color_texture", "opacity_texture", "emissive_texture",
    "roughness_texture", "metallic_texture", "metallic_roughness_texture", "orm_texture",
    // POV-Ray finds occlusion itself.
    "occlusion", "occlusion_texture", "occlusion_strength"});
// clang-format on

std::array<std::string, 3> tinted(const glm::vec3& color) {
  return {fmt::format("{} * R", color.r), fmt::format("{} * G", color.g),
          fmt::format("{} * B", color.b)};
}

std::string described_texture(const PovRayMaterial& given) {
  const Pigment pigment{.rgb = tinted(given.color), .filter = fmt::to_string(given.filter)};
  return fmt::format(
      "texture {{\n    {}\n    finish {{ ambient {} diffuse {} brilliance {} phong {} specular "
      "{}{}{} "
      "reflection {} }}\n  }}",
      pigment.text(ShapeKind::none), given.ambient, given.diffuse, given.brilliance, given.phong,
      given.specular, given.roughness > 0 ? fmt::format(" roughness {}", given.roughness) : "",
      given.metallic ? " metallic" : "", given.reflection);
}

std::string described_interior(const PovRayMaterial& given, double scale) {
  if (given.ior == -1) return {};
  return fmt::format("interior {{{} caustics {} fade_distance {:.7g} fade_power {} }}",
                     given.ior > 0 ? fmt::format(" ior {}", given.ior) : "", given.caustics,
                     given.fade_distance * scale, given.fade_power);
}

bool is_solid_glass(const Material& material) {
  return material.transmission > 0 && material.thickness > 0;
}

std::string converted_interior(const Material& material, double scale) {
  if (!is_solid_glass(material)) return {};
  // With this power, light falls as exp(-(1 - fade_color) * distance / fade_distance).
  const glm::dvec3 rates = -glm::log(glm::max(glm::dvec3(material.attenuation_color), 1e-6)) /
                           (material.attenuation_distance * scale);
  const double fastest = std::max({rates.r, rates.g, rates.b});
  const std::string fade =
      fastest > 0 ? fmt::format(" fade_distance {:.9g} fade_power 1001 fade_color rgb {}",
                                1 / fastest, vector(1.0 - rates / fastest))
                  : "";
  return fmt::format("interior {{ ior {}{} }}", material.ior, fade);
}

/// `weight` multiplies all that it reflects.
std::string converted_finish(const Material& material, bool has_holes, float weight) {
  if (material.shading_model == ShadingModel::unlit) {
    return fmt::format("finish {{ ambient 0 diffuse 0 emission {} }}", weight);
  }
  const auto packed = [&](int channel) {
    return mean_of(material.metallic_roughness_texture, channel) *
           mean_of(material.orm_texture, channel);
  };
  const float roughness = material.roughness * mean_of(material.roughness_texture, 1) * packed(1);
  const float metal = material.metallic * mean_of(material.metallic_texture, 2) * packed(2);
  // POV-Ray mirrors only sharply, so the rougher a surface, the more of that turns diffuse. It
  // would also mirror in a texture's holes.
  const float sharp = has_holes ? 0 : std::pow(std::max(1 - 2 * roughness, 0.0F), 2.0F);
  const float diffuse = weight * (1 - metal * sharp);
  std::string finish = fmt::format("finish {{\n      ambient {0} * Ambient diffuse {0}", diffuse);
  const bool matt = material.specular_mode == SpecularMode::disabled && metal == 0;
  if (has_holes || matt) return finish + " }";

  const float dielectric =
      material.specular * std::pow((material.ior - 1) / (material.ior + 1), 2.0F);
  const float head_on = std::lerp(dielectric, sharp, metal);
  // Blinn's exponent for the same width of lobe, after Walter et al. 2007.
  const float exponent = std::max(2 / std::pow(std::max(roughness, 0.08F), 4.0F) - 2, 1.0F);
  finish += fmt::format(" specular albedo {} * A roughness {} metallic {}", weight * head_on,
                        1 / exponent, metal);
  if (sharp > 0 && is_solid_glass(material)) {
    finish += fmt::format("\n      reflection {{ 0, {} * A fresnel }} conserve_energy",
                          weight * material.specular);
  } else if (sharp > 0) {
    const float least = std::lerp(dielectric, 1.0F, metal);
    finish += fmt::format("\n      reflection {{ {} * A, {} * A falloff 5 metallic {} }}{}",
                          weight * sharp * least, weight * sharp, metal,
                          material.transmission > 0 ? " conserve_energy" : "");
  }
  return finish + "\n    }";
}

std::string converted_texture(Script& script, const Material& material, ShapeKind kind) {
  const Pigment pigment{.channels = declare_channels(script, material.base_color_texture, kind),
                        .coverage = declare_coverage(script, material, kind),
                        .rgb = tinted(material.base_color),
                        .filter = fmt::to_string(material.transmission * (1 - material.metallic))};
  const bool glows = material.emissive != glm::vec3(0);
  std::string lit =
      fmt::format("{}\n    {}", pigment.text(kind),
                  converted_finish(material, !pigment.coverage.empty(), glows ? 2 : 1));
  if (!glows) return fmt::format("texture {{\n    {}\n  }}", lit);
  // A finish's emission has the pigment's colour, so a glow of another needs a texture of its own.
  Pigment glow = pigment;
  glow.channels = declare_channels(script, material.emissive_texture, kind);
  glow.rgb = {"1", "1", "1"};
  return fmt::format(
      "texture {{ average texture_map {{\n    [1 {}]\n    [1 {}\n    finish {{ ambient 0 diffuse 0 "
      "emission 2 * Exposure * {} }}]\n  }} }}",
      lit, glow.text(kind), vector(material.emissive));
}

/// Of the images that are exported, the most telling first.
std::vector<int> uv_sets_of(const Material& material) {
  std::vector<int> sets;
  for (const TextureSlot* slot :
       {&material.base_color_texture, &material.opacity_texture, &material.emissive_texture}) {
    if (slot->image != nullptr) sets.push_back(slot->uv_set);
  }
  return sets;
}

}  // namespace

std::string Surface::texture(const glm::vec4& tint, float opacity) const {
  return fmt::format("{}({:.5g}, {:.5g}, {:.5g}, {:.5g})", macro, tint.r, tint.g, tint.b,
                     (opaque ? 1 : alpha * tint.a) * opacity);
}

const Surface& Surfaces::get(Slot slot, ShapeKind kind) {
  static const SceneMaterial kUsual{"", std::make_shared<const Material>()};
  const SceneMaterial& item = slot == kNoSlot ? kUsual : *version_.materials.get(slot);
  const Material& material = *item.values;
  const bool described = has_povray_description(item.layer);
  const std::vector<int> uv_sets = described ? std::vector<int>() : uv_sets_of(material);
  const std::optional<int> uv_set = uv_sets.empty() ? std::nullopt : std::optional(uv_sets[0]);
  const auto [found, is_new] = declared_.try_emplace({slot, uv_set ? kind : ShapeKind::none});
  if (!is_new) return found->second;

  if (!item.name.empty()) script_.comment("material " + item.name);
  if (!described) {
    script_.warn_of_others("material " + in_quotes(item.name), item.layer, kConvertedFields);
  }
  if (kind == ShapeKind::mesh && std::set(uv_sets.begin(), uv_sets.end()).size() > 1) {
    script_.warn(fmt::format("material {}: places all its images by uv set {}",
                             in_quotes(item.name), uv_sets[0]));
  }
  const bool masked = material.alpha_mode == AlphaMode::mask;
  const bool cut_away = masked && material.base_color.a < material.alpha_cutoff;
  Surface& surface =
      found->second = {.macro = script_.identifier("Surface"),
                       .modifiers = described ? described_interior(material.povray, script_.scale())
                                              : converted_interior(material, script_.scale()),
                       .alpha = cut_away ? 0 : material.base_color.a,
                       .opaque = material.alpha_mode == AlphaMode::opaque || (masked && !cut_away),
                       .uv_set = uv_set};
  if (material.sides == Sides::front && material.transmission == 0) {
    surface.modifiers += " interior_texture { Clear }";
  } else if (material.sides == Sides::back) {
    script_.warn("material " + in_quotes(item.name) + ": shows both sides");
  }
  const std::string texture =
      described ? described_texture(material.povray) : converted_texture(script_, material, kind);
  script_.line("#macro {}(R, G, B, A)\n  {}\n#end", surface.macro, texture);
  return surface;
}

}  // namespace oriel::povray
