#pragma once

#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "schemas/light.hpp"

namespace oriel {

/// As `resolve_light`, but throws for what no single field's range can say.
inline Light checked_light(const Patch& layer) {
  Light light = resolve_light(layer);
  if (light.temperature > 0 && light.temperature < 1000) {
    throw Error(ErrorCode::out_of_range, "temperature", "must be 0, or from 1000 to 15000 kelvins");
  }
  for (int axis = 0; axis < 3 && light.box_projection; ++axis) {
    if (light.box_max[axis] - light.box_min[axis] >= 1e-9) continue;
    throw Error(ErrorCode::out_of_range, "box_max", "must exceed box_min along every axis");
  }
  return light;
}

}  // namespace oriel
