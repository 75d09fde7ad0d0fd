#include "protocol/weather.hpp"

#include "client_py/bindings.hpp"

namespace oriel::python {

using namespace py::literals;

void bind_weather(py::module_& module, SceneClass& scene) {
  module.def(
      "weather_preset",
      [](py::handle name) { return to_dict(weather_preset(to_text(name, "name"))); }, "name"_a,
      "The settings that a value of \"weather.preset\" stands for.");
  scene.def(
      "set_weather",
      [](const Client& self, py::handle preset, py::handle transition, py::handle start) {
        self.set_weather(to_text(preset, "preset"), to_number(transition, "transition"),
                         to_optional_number(start, "start"));
      },
      "preset"_a, "transition"_a = 0, "start"_a = py::none(),
      "Change to a preset over `transition` seconds, from `start` or else the last commit's time.\n"
      "With neither, it is as if the weather had always been so.");
}

}  // namespace oriel::python
