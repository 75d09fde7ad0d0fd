#pragma once

#include "protocol/materials/records.hpp"

namespace oriel {

struct EnvironmentSettings;
struct Light;

namespace glsl {
using glm::mat3x4;
#include "shaders/lighting/records.glsl"
}  // namespace glsl

/// But for its position.
glsl::LightRecord light_record(const Light& light, float exposure);

/// Sets the environment's axes, mean and slope.
void set_gradient(glsl::Shading& shading, const EnvironmentSettings& environment, float exposure);

}  // namespace oriel

#include "shaders/gl/end_dialect.hpp"
