#include <algorithm>
#include <vector>

#include "protocol/field_table.hpp"
#include "protocol/weather.hpp"

namespace oriel {
namespace {

/// The sky, and these, of which earlier parts outrank later ones.
Patch outdoors(std::initializer_list<Patch> parts) {
  Patch patch{{"sky.enabled", true}};
  for (const Patch& part : parts) patch.insert(part.begin(), part.end());
  return checked(settings_fields(), patch);
}

Patch wind_of(double speed) { return {{"wind.enabled", true}, {"wind.speed", speed}}; }

Patch clouds_of(double coverage, double density) {
  return {{"clouds.enabled", true}, {"clouds.coverage", coverage}, {"clouds.density", density}};
}

/// A closed layer of cloud, for which a camera would open up, but less where all is white.
Patch overcast_of(double density, double exposure = 1.9) {
  Patch patch = clouds_of(1, density);
  patch["tone.exposure"] = exposure;
  return patch;
}

Patch fog_of(double visibility) { return {{"fog.enabled", true}, {"fog.visibility", visibility}}; }

Patch rain_of(double rate, double drop_size, double puddles) {
  return {{"rain.enabled", true},
          {"rain.rate", rate},
          {"rain.drop_size", drop_size},
          {"wetness.enabled", true},
          {"wetness.puddles", puddles}};
}

/// In the order of `WeatherPreset`.
std::vector<Patch> make_weather_presets() {
  const Patch night{{"sun.direction", {-0.42, -0.5, 0.6}}, {"sky.adaptation", 0.87}};
  const Patch haze{{"sky.haze", 0.35}, {"fog.dimming", 0.3}};
  const Patch snow{{"snow.enabled", true}, {"snow_cover.enabled", true}};
  const Patch wet_lens{{"lens_droplets.enabled", true}, {"lens_droplets.amount", 0.2}};
  return {{},
          outdoors({clouds_of(0.2, 1), wind_of(2)}),
          outdoors({haze, clouds_of(0.25, 0.3), fog_of(900), wind_of(1)}),
          outdoors({overcast_of(0.7), fog_of(3000), wind_of(4)}),
          outdoors({overcast_of(0.5, 1.1), fog_of(50), wind_of(0.5)}),
          outdoors({overcast_of(0.8), fog_of(900), wind_of(2), rain_of(8, 1.5, 0.4)}),
          outdoors({overcast_of(1.1), fog_of(350), wind_of(3.5), rain_of(30, 1.8, 0.5)}),
          outdoors({overcast_of(0.6, 1.25), fog_of(350), wind_of(1.5), snow}),
          outdoors({overcast_of(2), fog_of(250), wind_of(11), rain_of(50, 1.9, 0.55), wet_lens}),
          outdoors({night, clouds_of(0.1, 1), wind_of(1)}),
          outdoors({night, overcast_of(1), fog_of(500), wind_of(3), rain_of(14, 1.6, 0.5)})};
}

}  // namespace

const Patch& weather_preset(std::string_view name) {
  static const std::vector<Patch> presets = make_weather_presets();
  const Field& field = settings_fields().at("weather.preset");
  checked(field, std::string(name));
  return presets.at(std::ranges::find(field.choices, name) - field.choices.begin());
}

}  // namespace oriel
