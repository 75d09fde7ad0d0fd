// Ready-made fields, for `Client::add_material` and `Client::set`. Each result is checked, and may
// be changed before it is used.
#pragma once

#include <string>

#include "protocol/value.hpp"

namespace oriel::inline client {

/// A colour is linear RGB or RGBA.
struct Materials {
  static Patch pbr(const Value& color, double metallic = 0, double roughness = 0.5);
  static Patch unlit(const Value& color);
  static Patch simple(const Value& color);
  /// Rough, seen from both sides, and moved by the wind. `type` is a `foliage_type`. Leaves and
  /// grass let light through; trunks and branches do not.
  static Patch foliage(const Value& color = {0.12, 0.3, 0.06}, const std::string& type = "leaf");
  /// Mid grey and rough.
  static Patch ground();
  /// With no thickness, a pane of that tint. Otherwise a solid, in which white light takes on the
  /// tint after `attenuation_distance`.
  static Patch glass(double thickness = 0, const Value& tint = {1, 1, 1},
                     double attenuation_distance = 1, double roughness = 0, double ior = 1.5);
  /// By its measured reflectance: aluminium, brass, chromium, copper, gold, iron, nickel, platinum,
  /// silver, titanium or zinc.
  static Patch metal(const std::string& name, double roughness = 0.3);
  /// With the index of refraction of abs, acrylic, nylon, polycarbonate, ptfe or pvc.
  static Patch plastic(const Value& color, const std::string& name = "abs",
                       double roughness = 0.35);
  static Patch rubber(const Value& color = {0.023, 0.023, 0.023});
  /// The surface finish of a sand casting, to add to another material's fields.
  static Patch cast_finish();
};

/// Each replaces an environment image, and leaves the sun alone.
struct Environments {
  /// A bright, neutral ceiling over a dark floor.
  static Patch studio();
  /// The same radiance from every side.
  static Patch uniform(const Value& radiance = {1, 1, 1});
};

}  // namespace oriel::inline client
