// Recordings: see docs/recording.md.

#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

std::optional<std::uint64_t> to_optional_count(py::handle object, const char* argument) {
  if (object.is_none()) return {};
  const double number = to_number(object, argument);
  if (number >= 0 && number < 0x1p63 && number == std::trunc(number)) return number;
  throw Error(ErrorCode::out_of_range, argument, "expected a whole number, 0 or more");
}

/// Yields each step's moment, from the first, having gone there.
struct RecordingSteps {
  Recording recording;
  bool begun = false;
};

py::dict plots_of(const Recording& recording) {
  py::dict plots;
  for (const RecordedSeries& series : recording.plots()) {
    std::vector<double> rows;
    for (const auto& [step, time, value] : series.samples) {
      rows.insert(rows.end(), {static_cast<double>(step), time, value});
    }
    const std::string key = (series.producer == "main" ? "" : series.producer + "/") + series.name;
    plots[py::str(key)] = to_numpy(std::move(rows), "d", {series.samples.size(), 3});
  }
  return plots;
}

void bind_moment(py::module_& module) {
  py::class_<Moment>(module, "Moment", "Where a step lies in a recording.")
      .def_readonly("index", &Moment::index, "Counts all of the recording's steps, from 0.")
      .def_readonly("step", &Moment::step, "The number that `commit` returned.")
      .def_readonly("time", &Moment::time, "Simulation time, in seconds.")
      .def_readonly("episode", &Moment::episode, "Goes up at a cut, and when time goes backwards.")
      .def("__repr__", [](const Moment& self) {
        return py::str("<oriel.Moment index {}, step {}, time {}, episode {}>")
            .format(self.index, self.step, self.time, self.episode);
      });
}

}  // namespace

void bind_recording(py::module_& module) {
  bind_moment(module);
  py::class_<Recording> recording(
      module, "Recording",
      "A place in a recording, from `open`. Iterating goes to each step in turn, from the first.");
  py::class_<RecordingSteps>(recording, "_Steps")
      .def("__iter__", [](const py::object& self) { return self; })
      .def("__next__", [](RecordingSteps& self) {
        if (std::exchange(self.begun, true) && !self.recording.next()) throw py::stop_iteration();
        return self.recording.moment();
      });

  recording
      .def_property_readonly("index", &Recording::index,
                             "Of the current step, among all of the recording's.")
      .def_property_readonly("step", &Recording::step,
                             "The current step's number, as `commit` returned it.")
      .def_property_readonly("time", &Recording::time,
                             "The current step's simulation time, in seconds.")
      .def_property_readonly("episode", &Recording::episode, "The current step's episode.");
  const auto of_scene = [&](const char* name, const char* doc) {
    recording.def(
        name,
        [name](const Recording& self, const py::args& args, const py::kwargs& kwargs) {
          return py::cast(self.scene()).attr(name)(*args, **kwargs);
        },
        doc);
  };
  of_scene("capture",
           "As `Scene.capture`, of the current step. The first starts a private daemon.");
  of_scene("capture_async", "As `Scene.capture_async`, of the current step.");
  of_scene("names", "As `Scene.names`, at the current step.");

  recording
      .def(
          "seek",
          [](const Recording& self, py::handle time, py::handle step, py::handle episode,
             py::handle index) {
            return self.seek({.time = to_optional_number(time, "time"),
                              .step = to_optional_count(step, "step"),
                              .episode = to_optional_count(episode, "episode"),
                              .index = to_optional_count(index, "index")});
          },
          "time"_a = py::none(), py::kw_only(), "step"_a = py::none(), "episode"_a = py::none(),
          "index"_a = py::none(),
          "Go to the last step at or before `time`, or to `step` or `index`, and return its "
          "moment.\n"
          "`episode` is by default the current one, unless the time or the step lies in another.")
      .def("next", &Recording::next, "Go to the next step that is not lost; False at the end.")
      .def(
          "ids",
          [](const Recording& self, py::handle node) {
            return to_numpy(self.ids(to_text(node, "node")));
          },
          "node"_a, "What the id channel shows for each instance of a node, at the current step.")
      .def_property_readonly("first", &Recording::first, "Its first step.")
      .def_property_readonly("last", &Recording::last, "Its last step.")
      .def_property_readonly("complete", &Recording::complete,
                             "Whether its writer closed it, and nothing has been cut off since.")
      .def(
          "episodes",
          [](const Recording& self) {
            py::list episodes;
            for (const auto& [first, last] : self.episodes())
              episodes.append(py::make_tuple(first, last));
            return episodes;
          },
          "The first and the last step of each episode.")
      .def("plots", plots_of,
           "All that was logged, by name, as (N, 3) float64: step, time and value. A producer "
           "other\n"
           "than \"main\" has \"PRODUCER/\" before its names.")
      .def("refresh", &Recording::refresh, "Take in the steps that have been written since.")
      .def(
          "verify", [](const Recording& self) { return to_list(self.verify()); },
          "Test the whole file, and return the damage that it has, with its places.")
      .def("close", &Recording::close, "Stop its daemon, and let go of the file.")
      .def("__len__", &Recording::size)
      .def("__iter__",
           [](const Recording& self) {
             self.rewind();
             return RecordingSteps{self};
           })
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", [](const Recording& self, const py::args&) { self.close(); });
}

}  // namespace oriel::python
