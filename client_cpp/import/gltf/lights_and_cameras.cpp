#include "client_cpp/import/gltf/lights_and_cameras.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

#include "client_cpp/import/gltf/clamped_patch.hpp"
#include "client_cpp/import/gltf/properties.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

Point to_point(const glm::dvec3& vector) { return {vector.x, vector.y, vector.z}; }

ImageSize size_for(double aspect) {
  ImageSize size = Framing().size;
  if (aspect > 0) {
    size[0] = std::lround(std::clamp<double>(aspect * size[1], 1, kMaxImageSide));
  }
  return size;
}

/// A glTF camera looks along -Z with +Y up, and its node's scale does not stretch its picture.
Camera convert(const tinygltf::Camera& source, const Transform& to_model, double unit) {
  const Point eye = to_point(to_model.position);
  const Point target = to_point(to_model.position - glm::normalize(to_model.linear[2]));
  const Point up = to_point(glm::normalize(to_model.linear[1]));
  const auto clipped = [&](Camera camera, const auto& lens) {
    if (lens.znear > 0) camera.near = unit * lens.znear;
    if (lens.zfar > 0) camera.far = unit * lens.zfar;
    validate(camera);
    return camera;
  };
  if (source.type == "perspective") {
    const tinygltf::PerspectiveCamera& lens = source.perspective;
    return clipped(
        Camera::look_at(eye, target, glm::degrees(lens.yfov), size_for(lens.aspectRatio), up),
        lens);
  }
  const tinygltf::OrthographicCamera& lens = source.orthographic;
  return clipped(Camera::orthographic(eye, target, 2 * unit * std::abs(lens.ymag),
                                      size_for(std::abs(lens.xmag / lens.ymag)), up),
                 lens);
}

}  // namespace

void append_light(Model& model, const Document& document, std::size_t node, std::size_t placed,
                  double unit) {
  const tinygltf::Node& holder = document.nodes[node];
  const Properties link(holder.extensions, "KHR_lights_punctual", place_of("nodes", node));
  if (!link) return;
  const std::size_t index = link.whole("light", document.lights.size());
  const tinygltf::Light& light = document.lights[index];
  const std::string place = place_of("lights", index);
  if (light.type != "point" && light.type != "spot" && light.type != "directional") {
    damaged(place + ".type",
            "is " + in_quotes(light.type) + "; expected point, spot or directional");
  }

  Patch patch{{"kind", light.type},
              {"position", {0, 0, 0}},
              {"direction", {0, 0, -1}},
              {"intensity", light.intensity},
              {"range", unit * light.range}};
  if (!light.color.empty()) patch["color"] = light.color;
  if (light.type == "spot") {
    patch["inner_angle"] = glm::degrees(light.spot.innerConeAngle);
    patch["outer_angle"] = glm::degrees(light.spot.outerConeAngle);
  }
  clamp_patch(patch, light_fields(), place, model.report);
  model.lights.push_back({light.name.empty() ? holder.name : light.name, placed, std::move(patch)});
}

void append_camera(Model& model, const Document& document, std::size_t node,
                   const Transform& to_model, double unit) {
  const tinygltf::Node& holder = document.nodes[node];
  if (holder.camera < 0) return;
  const tinygltf::Camera& camera = document.cameras[holder.camera];
  try {
    model.cameras.push_back(
        {camera.name.empty() ? holder.name : camera.name, convert(camera, to_model, unit)});
  } catch (const Error& error) {
    // It is no part of what is drawn, so it need not keep anyone from seeing the model.
    model.report.warnings.push_back(
        fmt::format("{} is left out: {}", place_of("cameras", holder.camera), error.what()));
  }
}

}  // namespace oriel::gltf
