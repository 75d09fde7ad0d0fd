// What the daemon will make of a material, worked out in the client.
#pragma once

#include <string>
#include <vector>

#include "client_cpp/array_view.hpp"
#include "protocol/value.hpp"

namespace oriel::inline client {

struct ShadingPath {
  /// "unlit", "simple", "core" or, with a layer such as clearcoat or subsurface, "layered".
  std::string shading;
  /// "opaque", "masked" or "blended". An instance's or a vertex's alpha may blend an opaque one.
  std::string coverage;
  /// It is glass.
  bool transmissive = false;
  /// The slots whose images cannot show, since the path leaves them out or their number is 0.
  std::vector<std::string> unused_textures;

  bool operator==(const ShadingPath&) const = default;
};

ShadingPath shading_path(const Patch& material);

/// Each array has a row for every point, or one row for all.
struct SurfacePoints {
  /// In the world, which for a surface finish is also the instance's frame.
  ArrayView xyz;
  ArrayView normals;
  /// Where the camera is.
  ArrayView eye;
  /// For anisotropy: the way that u grows. By default, x.
  ArrayView tangents;
};

struct Illumination {
  /// The sun, the environment's gradient, the exposure and `materials.simple` count.
  Patch settings;
  /// Each has the fields of a light.
  std::vector<Patch> lights;
};

/// The linear channel's red, green and blue for each point, from the shaders' own source. It leaves
/// out shadows, effects and what lies behind the surface, and refuses textures.
std::vector<float> predict_color(const Patch& material, const SurfacePoints& points,
                                 const Illumination& illumination = {});

/// What the colour channel shows, from 0 to 1, for rows of the linear one: the settings' tone curve
/// and transfer, with no effect. The linear channel has the exposure already.
std::vector<float> to_display(const ArrayView& linear, const Patch& settings = {});

}  // namespace oriel::inline client
