#pragma once

#include "protocol/materials/records.hpp"

namespace oriel {

struct WindSettings;

/// At a simulation time, in seconds.
glsl::Wind wind_at(const WindSettings& settings, double time);

}  // namespace oriel
