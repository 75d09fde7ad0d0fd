#include "protocol/weather.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/weather_changes.hpp"
#include "schemas/settings.hpp"

namespace oriel {
namespace {

/// The steps in which surfaces follow one change.
constexpr int kStepsInChange = 32;

/// For each group that can fade out, the number at which nothing is left of it.
const Patch& vanishing_values() {
  static const Patch values{{"clouds.coverage", 0},   {"fog.visibility", 1e7},
                            {"wind.speed", 0},        {"rain.rate", 0},
                            {"snow.rate", 0},         {"wetness.amount", 0},
                            {"snow_cover.amount", 0}, {"lens_droplets.amount", 0}};
  return values;
}

std::string switch_of(const std::string& path) {
  return path.substr(0, path.find('.')) + ".enabled";
}

Value given_or_default(const Patch& weather, const std::string& path) {
  if (const auto found = weather.find(path); found != weather.end()) return found->second;
  const Field& field = settings_fields().at(path);
  return parse_value(field, field.default_text);
}

/// A group that only the other weather has keeps that one's values, but for the one that fades it.
Value value_beside(const Patch& weather, const Patch& other, const std::string& path) {
  const std::string enabled = switch_of(path);
  // Puddles outlast the rain that left them.
  if (weather.contains(enabled) || !other.contains(enabled) || path == "wetness.puddles")
    return given_or_default(weather, path);
  const auto vanishing = vanishing_values().find(path);
  return vanishing != vanishing_values().end() ? vanishing->second : given_or_default(other, path);
}

Value value_between(const std::string& path, const Value& from, const Value& to, double share) {
  if (const auto* number = to.get<double>()) {
    const double first = std::get<double>(from.data);
    // It is the fog's density that changes evenly.
    if (path.ends_with("visibility")) return 1 / std::lerp(1 / first, 1 / *number, share);
    return std::lerp(first, *number, share);
  }
  if (to.get<Value::Numbers>() == nullptr) return to;
  // The one vector is the sun's direction, which turns evenly about the vertical as it sinks.
  const auto angles = [](const Value& value) {
    const auto& v = std::get<Value::Numbers>(value.data);
    return std::pair(std::atan2(v[1], v[0]), std::atan2(v[2], std::hypot(v[0], v[1])));
  };
  const double turn = std::lerp(angles(from).first, angles(to).first, share);
  const double rise = std::lerp(angles(from).second, angles(to).second, share);
  return {std::cos(turn) * std::cos(rise), std::sin(turn) * std::cos(rise), std::sin(rise)};
}

Patch weather_between(const Patch& from, const Patch& to, double share) {
  if (share == 0) return from;
  if (share == 1) return to;
  Patch mixed = from;
  mixed.insert(to.begin(), to.end());
  for (const auto& entry : vanishing_values()) {
    if (mixed.contains(switch_of(entry.first))) mixed.insert(entry);
  }
  for (auto& [path, value] : mixed) {
    value = value_between(path, value_beside(from, to, path), value_beside(to, from, path), share);
  }
  return mixed;
}

/// Water or snow on surfaces, which follows the weather no faster than its rates.
struct Deposit {
  std::string path;
  double rising;
  double falling;

  double under(std::string_view preset) const {
    const Patch& weather = weather_preset(preset);
    if (!weather.contains(switch_of(path))) return 0;
    return std::get<double>(given_or_default(weather, path).data);
  }

  double at(std::string_view first, std::span<const WeatherChange> changes, double time) const {
    // Fixed times, so that the result is continuous in `time`.
    std::set<double> steps{time};
    std::vector<double> amounts;
    for (const WeatherChange& change : changes) {
      amounts.push_back(under(change.preset));
      for (int i = 0; i <= kStepsInChange; ++i) {
        steps.insert(std::min(change.start + change.duration * i / kStepsInChange, time));
      }
    }
    const double before = under(first);
    double amount = before;
    double last = *steps.begin();
    for (const double step : steps) {
      // A sudden change at the end of a step has yet to do anything.
      const double end = std::nextafter(step, -std::numeric_limits<double>::infinity());
      double goal = before;
      for (std::size_t i = 0; i < changes.size(); ++i) {
        goal = std::lerp(goal, amounts[i], changes[i].share_at(end));
      }
      amount = std::clamp(goal, amount - falling * (step - last), amount + rising * (step - last));
      last = step;
    }
    return amount;
  }
};

}  // namespace

Patch weather_at(const Settings& own, double time) {
  const std::string_view first =
      settings_fields().at("weather.preset").choices[static_cast<std::size_t>(own.weather.preset)];
  const std::vector<WeatherChange> changes = parse_weather_changes(own.weather.changes);
  Patch weather = weather_preset(first);
  if (changes.empty()) return weather;
  for (const WeatherChange& change : changes) {
    weather = weather_between(weather, weather_preset(change.preset), change.share_at(time));
  }
  for (const Deposit& deposit :
       {Deposit{"wetness.amount", own.wetness.wetting_rate, own.wetness.drying_rate},
        Deposit{"snow_cover.amount", own.snow_cover.settling_rate, own.snow_cover.melting_rate}}) {
    const double amount = deposit.at(first, changes, time);
    if (amount < 1e-6 && !weather.contains(switch_of(deposit.path))) continue;
    weather[switch_of(deposit.path)] = true;
    weather[deposit.path] = amount;
  }
  return weather;
}

std::chrono::sys_days sky_date(int year, int month, int day) {
  const std::chrono::year_month_day date = std::chrono::year(year) / month / day;
  if (date.ok()) return date;
  throw Error(ErrorCode::out_of_range, "sky.day",
              fmt::format("month {} has no day {}{}", month, day,
                          day == 29 ? fmt::format(" in {}", year) : ""));
}

void check_sky_date(const Patch& layer, const Patch& patch) {
  Patch date;
  bool changed = false;
  for (const char* path : {"sky.year", "sky.month", "sky.day"}) {
    changed |= patch.contains(path);
    const Patch& source = patch.contains(path) ? patch : layer;
    if (const auto found = source.find(path); found != source.end()) apply_patch(date, {*found});
  }
  // What is not set may yet come from another client, or with a picture.
  if (!changed || !date.contains("sky.month") || !date.contains("sky.day")) return;
  constexpr int kLeapYear = 2024;
  date.emplace("sky.year", kLeapYear);
  const SkySettings sky = resolve_settings(checked(settings_fields(), date)).sky;
  sky_date(sky.year, sky.month, sky.day);
}

}  // namespace oriel
