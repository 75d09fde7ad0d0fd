#pragma once

#include "protocol/materials/records.hpp"

namespace oriel {

struct EnvironmentSettings;
struct Light;

namespace glsl {
using glm::mat3x4;
#include "shaders/lighting/records.glsl"
}  // namespace glsl

/// Whether it gives light, as a probe and a fog volume do not.
bool shines(const Light& light);

bool is_area(const Light& light);

/// Right, up and its direction, as seen along that.
glm::mat3 light_axes(const Light& light);

/// But for its position, and what only a renderer knows: reach, fades, shadow and projector.
glsl::LightRecord light_record(const Light& light, float exposure);

/// Sets the environment's axes, mean and slope.
void set_gradient(glsl::Shading& shading, const EnvironmentSettings& environment, float exposure);

}  // namespace oriel

#include "shaders/gl/end_dialect.hpp"
