#include "client_cpp/povray/stage.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <numbers>

#include "client_cpp/povray/panorama.hpp"
#include "protocol/error.hpp"
#include "protocol/lens.hpp"
#include "protocol/materials/illumination.hpp"
#include "protocol/placed_lights.hpp"
#include "schemas/settings.hpp"

namespace oriel::povray {
namespace {

/// In the file's units. POV-Ray's rays end at ten million.
constexpr double kSunDistance = 1e6;
constexpr double kSkyDistance = 2e6;
/// A lamp fades as 2 / (1 + (distance / this)^2), which is the inverse square a little further out.
constexpr double kFadeDistance = 1e-3;

std::string area(const glm::dvec3& right, const glm::dvec3& up, bool round) {
  return fmt::format(" area_light {}, {}, 9, 9 adaptive 1 jitter{}", vector(right), vector(up),
                     round ? " circular" : "");
}

/// What looks like a disc of that diameter from every side.
std::string ball(double diameter) {
  return diameter > 0 ? area({diameter, 0, 0}, {0, diameter, 0}, true) + " orient" : "";
}

void write_light(Script& script, const Light& light, const Settings& settings) {
  const glm::dmat3 axes = light_axes(light);
  // POV-Ray's diffuse lobe lacks the division by pi.
  glm::dvec3 color = light_record(light, settings.tone.exposure).intensity;
  color /= std::numbers::pi;
  glm::dvec3 position = script.point(light.position);
  const std::string aim = " point_at " + vector(position + 1e3 * axes[2]);
  std::string more;
  if (light.kind == LightKind::directional) {
    position = -kSunDistance * axes[2];
    const double diameter = 2 * kSunDistance * std::tan(glm::radians(light.angular_diameter) / 2);
    more = diameter > 0 ? ball(diameter) : " parallel point_at 0";
  } else {
    color *= std::pow(script.scale() / kFadeDistance, 2) / 2;
    more = fmt::format(" fade_distance {} fade_power 2", kFadeDistance);
    if (is_area(light)) {
      // A spot light as wide as a half space, whose tightness is the cosine of a flat source.
      const glm::dvec2 size = script.scale() * glm::dvec2(light.size);
      more += " spotlight radius 90 falloff 90 tightness 1" + aim +
              area(size.x * axes[0], size.y * axes[1], light.kind == LightKind::disc) +
              " area_illumination";
    } else {
      if (light.kind == LightKind::spot) {
        more += fmt::format(" spotlight radius {} falloff {} tightness 0{}",
                            std::min(light.inner_angle, light.outer_angle), light.outer_angle, aim);
      }
      more += ball(2 * script.scale() * light.radius);
    }
  }
  // In POV-Ray a light is either shadowless or a spot light.
  const bool aimed = light.kind == LightKind::spot || is_area(light);
  if (!aimed && !(light.shadows && settings.shadows.enabled)) more += " shadowless";
  if (light.projector != nullptr) script.warn("leaves out the images that lights project");
  script.line("light_source {{ {}, rgb {}{} }}", vector(position), vector(color), more);
}

void write_sun(Script& script, const SunSettings& sun, const Settings& settings) {
  Light light;
  light.kind = LightKind::directional;
  light.direction = sun.direction;
  light.intensity = sun.intensity;
  light.color = sun.color;
  light.shadows = true;
  light.angular_diameter = sun.angular_diameter;
  write_light(script, light, settings);
}

}  // namespace

void write_camera(Script& script, const Camera& camera) {
  if (has_lens(camera)) {
    throw Error(ErrorCode::invalid_argument, "camera",
                "POV-Ray has no such lens: export with a pinhole camera without distortion");
  }
  const glm::dmat4 pose = glm::transpose(glm::make_mat4(camera.world_from_camera.data()));
  const glm::dmat3 axes(pose);
  const glm::dmat3 from_pixel = glm::inverse(glm::transpose(glm::make_mat3(camera.K.data())));
  const glm::dvec3 middle =
      from_pixel * glm::dvec3((camera.width - 1) / 2.0, (camera.height - 1) / 2.0, 1);
  const bool flat = camera.projection == Projection::orthographic;
  const glm::dvec3 shift = flat ? glm::dvec3(middle.x, middle.y, 0) : glm::dvec3(0);
  const glm::dmat3 spans = (flat ? script.scale() : 1) * axes * from_pixel;
  // With fewer digits, POV-Ray warns that the axes are not square.
  const auto exactly = [](const glm::dvec3& v) { return vector(v, 15); };
  script.line("camera {{\n  {}\n  location {}\n  direction {}\n  right {}\n  up {}\n}}",
              flat ? "orthographic" : "perspective",
              exactly(script.point(glm::dvec3(pose[3]) + axes * shift)),
              exactly(axes * (middle - shift)), exactly(spans[0] * double(camera.width)),
              exactly(-spans[1] * double(camera.height)));
}

void write_lights(Script& script, const SceneVersion& version, const Settings& settings,
                  std::uint32_t world) {
  if (settings.sun.enabled) write_sun(script, settings.sun, settings);
  for (const PlacedLight& placed : place_lights(version)) {
    const Light& light = placed.values;
    if (light.world != kEveryWorld && light.world != static_cast<int>(world)) continue;
    if (light.kind < LightKind::probe) write_light(script, light, settings);
    // POV-Ray mirrors the scene without probes.
    if (light.kind > LightKind::probe) script.warn("leaves out fog volumes");
  }
}

void write_sky(Script& script, const Settings& settings) {
  const EnvironmentSettings& environment = settings.environment;
  const BackgroundSettings& background = settings.background;
  const double strength = environment.intensity * settings.tone.exposure;
  glsl::Shading sky{};
  set_gradient(sky, environment, settings.tone.exposure);
  const std::string turn = matrix({glm::dmat3(sky.environment_axes)});
  script.line(
      "#declare Gradient = pigment {{\n  gradient z color_map {{ [0 rgb {}] [1 rgb {}] }}\n"
      "  translate -0.5 * z scale 2.002 {}\n}}",
      vector(environment.ground_color), vector(environment.sky_color), turn);
  const bool lit_by_image =
      environment.image != nullptr && background.mode != BackgroundMode::image;
  glm::dvec3 ambient = sky.environment_mean;
  if (environment.image != nullptr) {
    const Panorama panorama(*environment.image);
    // POV-Ray wraps an image around y, from x toward z.
    script.line(
        "#declare Panorama = pigment {{\n  image_map {{ {} map_type 1 interpolate 2 }}\n"
        "  matrix <-1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0> {}\n}}",
        script.image(panorama.image), turn);
    if (lit_by_image) ambient = strength * panorama.mean_radiance;
    for (std::size_t i = 0; lit_by_image && i < panorama.sources.size(); ++i) {
      const Panorama::Source& source = panorama.sources[i];
      write_sun(script,
                {.direction = -(glm::dmat3(sky.environment_axes) * source.toward),
                 .intensity = environment.intensity,
                 .color = source.irradiance,
                 .angular_diameter = static_cast<float>(source.diameter)},
                settings);
    }
  }
  script.line("#declare Ambient = {};", vector(ambient));
  script.line(
      "sphere {{\n  0, 1 pigment {{ {} }} finish {{ ambient 0 diffuse 0 emission {:.9g} }}\n"
      "  scale {:g} hollow no_image no_shadow\n}}",
      lit_by_image ? "Panorama" : "Gradient", strength, kSkyDistance);

  if (background.mode == BackgroundMode::transparent) {
    script.line("background {{ rgbt <0, 0, 0, 1> }}");
  } else if (background.mode == BackgroundMode::color) {
    script.line("background {{ rgb {} }}",
                vector(background.color * background.intensity * settings.tone.exposure));
  } else {
    script.line("sky_sphere {{ pigment {{ {} }} emission rgb {:.9g} }}",
                environment.image != nullptr ? "Panorama" : "Gradient",
                strength * background.intensity);
  }
}

}  // namespace oriel::povray
