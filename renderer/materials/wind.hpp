#pragma once

#include "protocol/materials/records.hpp"

namespace oriel {

struct Settings;

/// At a simulation time, in seconds.
glsl::Wind wind_at(const Settings& settings, double time);

}  // namespace oriel
