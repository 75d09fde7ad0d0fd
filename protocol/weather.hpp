#pragma once

#include <string_view>

#include "protocol/value.hpp"

namespace oriel {

struct Settings;

/// The settings that a value of `weather.preset` stands for. Throws for an unknown name.
const Patch& weather_preset(std::string_view name);

/// The layer of settings that a preset and its changes come to at a simulation time. It follows
/// from those and the rates in `own`, and from no earlier picture.
Patch weather_at(const Settings& own, double time);

}  // namespace oriel
