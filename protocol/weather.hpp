#pragma once

#include <chrono>
#include <string_view>

#include "protocol/value.hpp"

namespace oriel {

struct Settings;

/// The settings that a value of `weather.preset` stands for. Throws for an unknown name.
const Patch& weather_preset(std::string_view name);

/// The layer of settings that a preset and its changes come to at a simulation time. It follows
/// from those and the rates in `own`, and from no earlier picture.
Patch weather_at(const Settings& own, double time);

/// Throws, with the path `sky.day`, for a day that its month lacks.
std::chrono::sys_days sky_date(int year, int month, int day);

/// Throws likewise if a patch would leave a layer of settings with such a month and day.
void check_sky_date(const Patch& layer, const Patch& patch);

}  // namespace oriel
