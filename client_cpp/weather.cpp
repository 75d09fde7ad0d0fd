#include "protocol/weather.hpp"

#include <cmath>

#include "client_cpp/client.hpp"
#include "client_cpp/session.hpp"
#include "protocol/weather_changes.hpp"

namespace oriel::inline client {

void Client::set_weather(const std::string& preset, double transition,
                         std::optional<double> start) const {
  weather_preset(preset);
  if (!(transition >= 0 && std::isfinite(transition))) {
    throw Error(ErrorCode::out_of_range, "transition", "expected 0 or more seconds");
  }
  if (start && !std::isfinite(*start)) {
    throw Error(ErrorCode::out_of_range, "start", "expected a simulation time");
  }
  if (transition == 0 && !start)
    return set({{"weather.preset", preset}, {kWeatherChangesPath, {}}});
  if (!start && session_->is_guest()) {
    throw Error(ErrorCode::invalid_argument, "start",
                "is needed, since a guest does not know the simulation's time");
  }
  Session::Editor editor = session_->edit();
  const WeatherChange change{preset, start.value_or(editor.mirror().version()->time), transition};
  editor.apply(SetSettings{with_weather_change(editor.mirror().settings(), change)});
}

}  // namespace oriel::inline client
