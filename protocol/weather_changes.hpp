#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/value.hpp"

namespace oriel {

inline constexpr const char* kWeatherChangesPath = "weather.changes";

/// One item of the setting `weather.changes`. Times are the simulation's, in seconds.
struct WeatherChange {
  std::string preset;
  double start = 0;
  double duration = 0;

  /// How far it has come, from 0 to 1. It starts and ends gently.
  double share_at(double time) const;
};

/// Reads "storm at 10 over 20, clear at 60", and sorts it by start. Throws with the setting's path.
std::vector<WeatherChange> parse_weather_changes(std::string_view text);

/// The patch that makes a change follow those in a layer of settings. It replaces any that would
/// start later. To make room, the oldest become `weather.preset`.
Patch with_weather_change(const Patch& layer, const WeatherChange& change);

}  // namespace oriel
