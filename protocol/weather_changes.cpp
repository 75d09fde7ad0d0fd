#include "protocol/weather_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <sstream>

#include "protocol/error.hpp"
#include "protocol/field_table.hpp"
#include "protocol/limits.hpp"
#include "protocol/parsing.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

[[noreturn]] void refuse_change(const std::string& item, const std::string& reason) {
  throw Error(ErrorCode::invalid_argument, kWeatherChangesPath,
              fmt::format("in {}, {}", in_quotes(item), reason));
}

double seconds_in(const std::string& word, const std::string& item) {
  const double seconds = parse_number<double>(word).value_or(NAN);
  if (!(std::abs(seconds) <= 1e15)) {
    refuse_change(item, in_quotes(word) + " is not a number of seconds");
  }
  return seconds;
}

WeatherChange parse_change(const std::string& item) {
  std::istringstream stream(item);
  const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
  const bool gradual = words.size() == 5 && words[3] == "over";
  if ((words.size() != 3 && !gradual) || words[1] != "at") {
    refuse_change(item, R"(expected "PRESET at TIME" or "PRESET at TIME over SECONDS")");
  }
  const auto presets = settings_fields().at("weather.preset").choices;
  if (std::ranges::find(presets, words[0]) == presets.end()) {
    refuse_change(item, in_quotes(words[0]) + " is not a preset" + suggestion(words[0], presets));
  }
  WeatherChange change{words[0], seconds_in(words[2], item),
                       gradual ? seconds_in(words[4], item) : 0};
  if (change.duration < 0) refuse_change(item, "the duration is negative");
  return change;
}

std::string text_of_changes(std::span<const WeatherChange> changes) {
  std::string text;
  for (const auto& [preset, start, duration] : changes) {
    text += fmt::format("{}{} at {} over {}", text.empty() ? "" : ", ", preset, start, duration);
  }
  return text;
}

}  // namespace

double WeatherChange::share_at(double time) const {
  if (time >= start + duration) return 1;
  if (time <= start) return 0;
  const double x = (time - start) / duration;
  return x * x * (3 - 2 * x);
}

std::vector<WeatherChange> parse_weather_changes(std::string_view text) {
  std::vector<WeatherChange> changes;
  std::istringstream stream{std::string(text)};
  for (std::string item; std::getline(stream >> std::ws, item, ',');) {
    changes.push_back(parse_change(item));
  }
  std::ranges::stable_sort(changes, {}, &WeatherChange::start);
  return changes;
}

Patch with_weather_change(const Patch& layer, const WeatherChange& change) {
  std::vector<WeatherChange> changes;
  if (const auto found = layer.find(kWeatherChangesPath); found != layer.end()) {
    changes = parse_weather_changes(std::get<std::string>(found->second.data));
  }
  std::erase_if(changes, [&](const WeatherChange& each) { return each.start > change.start; });
  changes.push_back(change);
  Patch patch;
  std::span<const WeatherChange> kept = changes;
  for (; text_of_changes(kept).size() > kMaxNameBytes; kept = kept.subspan(1)) {
    patch["weather.preset"] = kept.front().preset;
  }
  patch[kWeatherChangesPath] = text_of_changes(kept);
  return patch;
}

}  // namespace oriel
