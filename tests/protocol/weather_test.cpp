#include "protocol/weather.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <glm/geometric.hpp>

#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/weather_changes.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace {

Settings weather_settings(const char* preset, const char* changes, double time, Patch more = {}) {
  more.insert({{"weather.preset", preset}, {"weather.changes", changes}});
  return resolve_settings(checked(settings_fields(), more), {}, time);
}

TEST_CASE("the ten weather presets differ, and a field that is set outranks them") {
  const auto names = settings_fields().at("weather.preset").choices;
  REQUIRE(names.size() == 11);
  for (const auto first : names) {
    for (const auto second : names) {
      CHECK((weather_preset(first) == weather_preset(second)) == (first == second));
    }
  }
  CHECK(weather_settings("storm", "", 0, {{"rain.rate", 3}}).rain.rate == 3);
  CHECK_FALSE(weather_settings("storm", "", 0, {{"wetness.enabled", false}}).wetness.enabled);
  CHECK(weather_settings("clear", "", 0, {{"snow.enabled", true}}).snow_cover.enabled);
}

TEST_CASE("a change of weather is half done at half time") {
  const Settings storm = weather_settings("storm", "", 0);
  const Settings clear = weather_settings("clear", "", 0);
  const auto at = [](double time) {
    return weather_settings("clear", "storm at 10 over 20", time);
  };
  CHECK_FALSE(at(10).rain.enabled);
  CHECK(at(20).rain.rate == doctest::Approx(storm.rain.rate / 2));
  CHECK(at(20).wind.speed == doctest::Approx((storm.wind.speed + clear.wind.speed) / 2));
  CHECK(at(20).fog.visibility == doctest::Approx(2 * storm.fog.visibility).epsilon(1e-3));
  CHECK(at(30).rain.rate == storm.rain.rate);
}

TEST_CASE("weather never jumps, from any preset to any other, even when it is interrupted") {
  const auto names = settings_fields().at("weather.preset").choices.subspan(1);
  const auto numbers = [](const Settings& s) {
    const auto shown = [](bool enabled, double value) { return enabled ? value : 0; };
    return std::array{shown(s.rain.enabled, s.rain.rate / 50),
                      shown(s.snow.enabled, s.snow.rate / 2),
                      shown(s.fog.enabled, 50 / s.fog.visibility),
                      shown(s.wetness.enabled, s.wetness.amount),
                      shown(s.wetness.enabled, s.wetness.amount * s.wetness.puddles),
                      shown(s.snow_cover.enabled, s.snow_cover.amount),
                      shown(s.clouds.enabled, s.clouds.coverage),
                      double{glm::normalize(s.sun.direction).z}};
  };
  for (const auto from : names) {
    for (const auto to : names) {
      const std::string changes = std::string(to) + " at 0 over 10, snow at 5 over 10";
      for (const double time : {0, 5, 10, 15}) {
        const auto before = numbers(weather_settings(from.data(), changes.c_str(), time - 0.01));
        const auto after = numbers(weather_settings(from.data(), changes.c_str(), time + 0.01));
        for (std::size_t i = 0; i < before.size(); ++i)
          CHECK(std::abs(after[i] - before[i]) < 0.02);
      }
    }
  }
}

TEST_CASE("water and snow come and go at their rates") {
  const Patch rates{{"wetness.wetting_rate", 0.1},
                    {"wetness.drying_rate", 0.02},
                    {"snow_cover.settling_rate", 0.05},
                    {"snow_cover.melting_rate", 0.01}};
  const auto at = [&](double time) {
    return weather_settings("clear", "rain at 0, snow at 6, clear at 16", time, rates);
  };
  CHECK(at(0).wetness.amount == 0);
  CHECK(at(4).wetness.amount == doctest::Approx(0.4));
  CHECK(at(16).wetness.amount == doctest::Approx(0.6 - 0.2));
  CHECK(at(16).snow_cover.amount == doctest::Approx(0.5));
  CHECK(at(46).snow_cover.amount == doctest::Approx(0.2));
  CHECK_FALSE(at(46).wetness.enabled);
  CHECK_FALSE(at(67).snow_cover.enabled);
}

TEST_CASE("changes of weather are read as people type them, or refused") {
  const auto changes = parse_weather_changes(" fog  at 1e2 over .5,rain at -3, ");
  REQUIRE(changes.size() == 2);
  CHECK((changes[0].preset == "rain" && changes[0].start == -3 && changes[1].duration == 0.5));
  for (const char* text : {"fog", "fog at", "fog at x", "fog at nan", "fog at 1 over -1",
                           "frog at 1", "fog at 1 for 2", "fog at 1,, rain at 2"}) {
    CHECK_THROWS_AS(checked(settings_fields(), {{"weather.changes", text}}), Error);
  }
}

TEST_CASE("a long run of changes stays within the limit and keeps its weather") {
  Patch layer;
  for (int i = 0; i < 500; ++i) {
    const WeatherChange change{i % 2 == 0 ? "rain" : "fog", 100.0 * i, 10};
    apply_patch(layer, checked(settings_fields(), with_weather_change(layer, change)));
  }
  CHECK(resolve_settings(layer, {}, 49850).rain.enabled);
  CHECK_FALSE(resolve_settings(layer, {}, 49950).rain.enabled);
  // One that starts earlier replaces those after it.
  apply_patch(layer, with_weather_change(layer, {"snow", 49850, 0}));
  CHECK(resolve_settings(layer, {}, 49950).snow.enabled);
}

}  // namespace
}  // namespace oriel
