#include "client_cpp/materials/predict.hpp"

#include <algorithm>

#include "client_cpp/arrays.hpp"
#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/materials/albedos.hpp"
#include "protocol/materials/illumination.hpp"
#include "protocol/materials/material_record.hpp"
#include "schemas/light.hpp"
#include "schemas/settings.hpp"

namespace oriel::glsl {
namespace {

using glm::abs, glm::clamp, glm::cos, glm::exp, glm::floor, glm::inversesqrt, glm::min, glm::mix,
    glm::pow, glm::smoothstep, glm::sqrt;
using glm::ivec3, glm::mat3;

// Every lobe of shaders/materials/features.glsl is compiled in.
#define NORMAL_MAPS 1
#define SPECULAR 1
#define CLEARCOAT 1
#define SHEEN 1
#define TRANSMISSION 1
#define ANISOTROPY 1
#define IRIDESCENCE 1
#define FULL_SHADING 1
#define SIMPLE 1
#define MODES 1
#define SCATTERING 1
#define RIM 1
#define AREA_LIGHTS 1
#define BAKED_LIGHT 0

thread_local Shading shading;

/// As a texture unit reads the table.
vec3 albedos(float cos_v, float roughness) {
  const vec2 place = vec2(sqrt(cos_v), roughness) * static_cast<float>(kAlbedoSide - 1);
  const glm::ivec2 low = min(glm::ivec2(place), kAlbedoSide - 2);
  const vec2 f = place - vec2(low);
  const auto at = [&](int x, int y) {
    return vec3(albedo_texels()[(low.y + y) * kAlbedoSide + low.x + x]) / 65535.0F;
  };
  return mix(mix(at(0, 0), at(1, 0), f.x), mix(at(0, 1), at(1, 1), f.x), f.y);
}

#include "shaders/gl/dialect.glsl"
#include "shaders/lighting/gradient.glsl"
// Which these use.
#include "shaders/effects/tone_curves.glsl"
#include "shaders/lighting/lamp.glsl"
#include "shaders/materials/ambient.glsl"
#include "shaders/materials/finish.glsl"

}  // namespace
}  // namespace oriel::glsl

namespace oriel::inline client {
namespace {

Patch without_images(const FieldTable& table, const Patch& given) {
  Patch patch = checked(table, given);
  for (const auto& [path, value] : patch) {
    if (value.get<TexturePtr>() == nullptr) continue;
    throw Error(ErrorCode::invalid_argument, path,
                "a prediction reads no image: give the values that it has at the point");
  }
  return patch;
}

glsl::MaterialRecord record_under(const Settings& settings, Material material) {
  const glsl::MaterialRecord own = record_of(material);
  if (!settings.materials.simple) return own;
  material.shading_model = ShadingModel::simple;
  glsl::MaterialRecord simple = record_of(as_drawn(material));
  simple.flags |= own.flags;
  return simple;
}

/// Rows of three numbers, of which one may stand for all.
class Rows {
 public:
  Rows(const ArrayView& view, const char* argument, std::size_t count) : argument_(argument) {
    check_shape(view, 3, {.argument = argument, .rows = count, .broadcast = true});
    numbers_ = read_doubles(view);
  }

  glm::dvec3 operator[](std::size_t row) const {
    const double* first = &numbers_[numbers_.size() == 3 ? 0 : 3 * row];
    return {first[0], first[1], first[2]};
  }

  glm::vec3 unit(const glm::dvec3& direction) const {
    const double length = glm::length(direction);
    if (length > 0 && std::isfinite(length)) return direction / length;
    throw Error(ErrorCode::invalid_argument, argument_,
                "gives a direction that is 0 or not finite");
  }

 private:
  const char* argument_;
  std::vector<double> numbers_;
};

}  // namespace

std::vector<float> predict_color(const Patch& fields, const SurfacePoints& points,
                                 const Illumination& illumination) {
  const Material material = as_drawn(resolve_material(without_images(material_fields(), fields)));
  const Settings settings =
      resolve_settings(without_images(settings_fields(), illumination.settings));
  if (settings.sky.enabled || settings.clouds.enabled) {
    throw Error(ErrorCode::invalid_argument,
                settings.sky.enabled ? "sky.enabled" : "clouds.enabled",
                "a prediction has no sky: give the sun and the environment's two colours");
  }
  const glsl::MaterialRecord record = record_under(settings, material);
  const float exposure = settings.tone.exposure;
  glsl::shading = {.exposure = exposure};
  set_gradient(glsl::shading, settings.environment, exposure);

  std::vector<Light> lights{{.kind = LightKind::directional,
                             .enabled = settings.sun.enabled,
                             .direction = settings.sun.direction,
                             .intensity = settings.sun.intensity,
                             .color = settings.sun.color}};
  for (const Patch& light : illumination.lights) {
    lights.push_back(resolve_light(without_images(light_fields(), light)));
  }
  std::erase_if(lights, [](const Light& light) { return !light.enabled || !shines(light); });

  const std::size_t count = std::max({row_count(points.xyz, 3), row_count(points.normals, 3),
                                      row_count(points.eye, 3), row_count(points.tangents, 3)});
  const Rows xyz(points.xyz, "xyz", count);
  const Rows normals(points.normals, "normals", count);
  const Rows eyes(points.eye, "eye", count);
  const Rows tangents(points.tangents ? points.tangents : ArrayView(1, 0, 0), "tangents", count);

  std::vector<float> colors;
  colors.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec3 to_eye = eyes.unit(eyes[i] - xyz[i]);
    const glm::vec3 normal = normals.unit(normals[i]);
    glsl::MaterialPoint point = glsl::untextured_point(
        record, material.base_color, {material.metallic, material.roughness}, normal);
    glsl::apply_finish(point, xyz[i], glm::mat3(1), 0);
    const glm::vec3 tangent = glsl::tangent_near(tangents[i], normal);
    point.grain = glm::mat2x3(tangent, glm::cross(normal, tangent)) * record.anisotropy_direction;
    point.values.transmission = std::max(record.transmission, record.refraction);

    const glsl::Bsdf bsdf = glsl::make_bsdf(point, to_eye);
    glm::vec3 color = record.emissive * (exposure * (1 - bsdf.coat_albedo)) +
                      record.occlusion * glsl::reflect_environment(bsdf, normal);
    for (const Light& light : lights) {
      color += glsl::reflect_lamp(light_record(light, exposure), light.position - xyz[i], bsdf);
    }
    if ((record.flags & glsl::kUnlit) != 0) color = point.base_color * exposure;
    colors.insert(colors.end(), {color.r, color.g, color.b});
  }
  return colors;
}

std::vector<float> to_display(const ArrayView& linear, const Patch& settings) {
  const ToneSettings tone = resolve_settings(checked(settings_fields(), settings)).tone;
  const std::size_t count = row_count(linear, 3);
  const Rows rows(linear, "linear", count);
  std::vector<float> shown;
  shown.reserve(3 * count);
  for (std::size_t i = 0; i < count; ++i) {
    const glm::vec3 color =
        glsl::transferred(static_cast<int>(tone.transfer), 1 / tone.gamma,
                          glsl::tone_mapped(static_cast<int>(tone.curve), rows[i]));
    shown.insert(shown.end(), {color.r, color.g, color.b});
  }
  return shown;
}

}  // namespace oriel::inline client
