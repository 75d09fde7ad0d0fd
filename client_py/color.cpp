#include <pybind11/stl.h>

#include "client_cpp/color/cube_file.hpp"
#include "client_cpp/color/measurements.hpp"
#include "client_py/bindings.hpp"

namespace oriel::python {

using namespace py::literals;

void bind_color(py::module_& module) {
  py::class_<ChartPatch>(module, "ChartPatch", "One patch of the calibration chart.")
      .def_readonly("radiance", &ChartPatch::radiance, "Linear, before exposure.")
      .def_readonly("color", &ChartPatch::color,
                    "Its mean in that channel, or None without the channel.")
      .def_readonly("linear", &ChartPatch::linear, "The same.");
  module.def(
      "read_cube", [](py::handle path) { return Texture{read_cube(to_path(path))}; }, "path"_a,
      "A .cube file's table, for the setting \"color_grade.lut\".");
  module.def(
      "measure_chart", [](py::handle frame) { return measure_chart(to_frame(frame)); }, "frame"_a,
      "The 24 patches, row by row, of a frame that was taken with \"calibration_chart.enabled\".");
  module.def(
      "luminance_histogram",
      [](py::handle frame, py::handle bins, py::handle low, py::handle high) {
        return to_numpy(luminance_histogram(to_frame(frame), to_uint32(bins, "bins"),
                                            to_number(low, "low"), to_number(high, "high")));
      },
      "frame"_a, "bins"_a = 64, "low"_a = -10, "high"_a = 6,
      "Counts of the linear channel's pixels in equal steps of log2(luminance), from `low` to\n"
      "`high`. The end bins also count what lies beyond them.");
}

}  // namespace oriel::python
