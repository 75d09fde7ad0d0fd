#include <algorithm>

#include "client_py/bindings.hpp"
#include "protocol/text.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

struct PendingCapture {
  ClientPtr client;
  Future future;
  /// One camera was given, not a list.
  bool single = true;
};

Encoding to_encoding(py::handle object) {
  static constexpr std::array<std::string_view, 4> kNames{"raw", "zstd", "jpeg", "h264"};
  const std::string name = to_text(object, "encoding");
  const auto* found = std::ranges::find(kNames, name);
  if (found != kNames.end()) return static_cast<Encoding>(found - kNames.begin());
  throw Error(ErrorCode::unknown_name, "encoding",
              in_quotes(name) + " is not raw, zstd, jpeg or h264");
}

CaptureOptions to_options(py::handle channels, py::handle settings, py::handle layers,
                          py::handle encoding, py::handle jpeg_quality) {
  CaptureOptions options{.channels = {},
                         .settings = to_patch(settings),
                         .layers = to_layers(layers),
                         .encoding = to_encoding(encoding),
                         .jpeg_quality = to_uint32(jpeg_quality, "jpeg_quality")};
  for (const std::string& name : to_texts(channels, "channels")) {
    options.channels.add(parse_channel(name));
  }
  return options;
}

bool is_single(py::handle cameras) {
  return is_framing(cameras) || py::isinstance<Camera>(cameras);
}

py::object to_python(std::vector<Frame> frames, bool single) {
  if (single) return py::cast(std::move(frames.at(0)));
  py::list list(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) list[i] = py::cast(std::move(frames[i]));
  return list;
}

py::object capture(const Client& self, py::handle cameras, py::handle channels, py::handle settings,
                   py::handle layers, py::handle encoding, py::handle jpeg_quality) {
  const CaptureOptions options = to_options(channels, settings, layers, encoding, jpeg_quality);
  if (is_framing(cameras)) return py::cast(self.capture(to_framing(cameras), options));
  return to_python(self.capture(to_cameras(cameras), options), is_single(cameras));
}

void export_scene(const Client& self, py::handle path, py::handle camera, py::handle settings,
                  py::handle layers) {
  const ExportOptions options{to_patch(settings), to_layers(layers)};
  const Exported exported = is_framing(camera)
                                ? self.export_povray(to_path(path), to_framing(camera), options)
                                : self.export_povray(to_path(path), to_camera(camera), options);
  for (const std::string& warning : exported.warnings) raise_warning(warning);
}

PendingCapture capture_async(const ClientPtr& self, py::handle cameras, py::handle channels,
                             py::handle settings, py::handle layers, py::handle encoding,
                             py::handle jpeg_quality) {
  const CaptureOptions options = to_options(channels, settings, layers, encoding, jpeg_quality);
  if (is_framing(cameras)) return {self, self->capture_async(to_framing(cameras), options)};
  return {self, self->capture_async(to_cameras(cameras), options), is_single(cameras)};
}

Owned<View> view(const ClientPtr& self, py::handle camera, py::handle channels, py::handle settings,
                 py::handle layers, py::handle encoding, py::handle jpeg_quality,
                 py::handle max_fps, py::handle adaptive) {
  const ViewOptions options{to_options(channels, settings, layers, encoding, jpeg_quality),
                            to_optional_number(max_fps, "max_fps").value_or(0),
                            to_flag(adaptive, "adaptive")};
  if (is_framing(camera)) return {self, self->view(to_framing(camera), options)};
  return {self, self->view(to_camera(camera), options)};
}

void bind_view(py::module_& module) {
  using Self = const Owned<View>&;
  py::class_<Owned<View>>(module, "View",
                          "An iterator of live frames, each of the newest step. It waits while the "
                          "scene and\nthe camera are still, and ends when it is closed.")
      .def("__iter__", [](const py::object& self) { return self; })
      .def("__next__",
           [](Self self) {
             std::optional<Frame> frame = self.item.next();
             if (!frame) throw py::stop_iteration();
             return std::move(*frame);
           })
      .def(
          "next",
          [](Self self, py::handle timeout) {
            std::optional<Frame> frame = self.item.next(to_optional_number(timeout, "timeout"));
            return frame ? py::cast(std::move(*frame)) : py::none();
          },
          "timeout"_a = py::none(), "The next frame; None after `timeout` seconds, or once closed.")
      .def(
          "set_camera",
          [](Self self, py::handle camera) { return self.item.set_camera(to_camera(camera)); },
          "camera"_a,
          "Look through another camera. Returns the `stream.input` of the first frame to show it.")
      .def(
          "set", [](Self self, py::handle settings) { return self.item.set(to_patch(settings)); },
          "settings"_a, "Override settings for this view; None unsets one.")
      .def(
          "close", [](Self self) { self.item.close(); }, "Stop the frames.")
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", [](Self self, const py::args&) { self.item.close(); });
}

}  // namespace

void bind_pictures(py::module_& module, SceneClass& scene) {
  bind_view(module);
  py::class_<PendingCapture>(module, "Future", "A capture under way. Dropping it abandons it.")
      .def(
          "done", [](const PendingCapture& self) { return self.future.done(); },
          "Whether `result` would return or raise at once.")
      .def(
          "result",
          [](const PendingCapture& self, py::handle timeout) {
            return to_python(self.future.result(to_optional_number(timeout, "timeout")),
                             self.single);
          },
          "timeout"_a = py::none(),
          "What `capture` would return. After `timeout` seconds it raises, and may be called "
          "again.");
  // For annotations such as `Future[Frame]`, which Python evaluates.
  module.attr("Future").attr("__class_getitem__") =
      py::module_::import("builtins")
          .attr("classmethod")(py::module_::import("types").attr("GenericAlias"));

  scene.def(
      "export_povray", export_scene, "path"_a, "camera"_a = py::none(), "settings"_a = py::none(),
      "layers"_a = py::none(),
      "Commit pending edits, and write what this client has added and set as a POV-Ray scene.\n"
      "The other arguments are as for `capture`. What cannot be converted gives a warning.");

  const auto method = [&](const char* name, auto function, const char* first, const char* doc,
                          const auto&... last) {
    scene.def(name, function, py::arg(first) = py::none(), "channels"_a = py::make_tuple("color"),
              "settings"_a = py::none(), "layers"_a = py::none(), py::kw_only(),
              "encoding"_a = "raw", "jpeg_quality"_a = CaptureOptions{}.jpeg_quality, last..., doc);
  };
  method(
      "capture", capture, "cameras",
      "Commit pending edits, and render exactly that step: a frame for a camera, or a list for a\n"
      "list. With a `Framing` or no camera, it shows the whole scene. A str names one of its "
      "cameras.\n\n"
      "`channels` are among color, linear, depth, id, label and normal. `settings` override the\n"
      "scene's. `layers` are the only ones shown; by default, all but \"debug\" and "
      "\"collision\".\n"
      "`encoding` is how pixels travel: \"raw\", \"zstd\", or the lossy \"jpeg\".");
  method("capture_async", capture_async, "cameras",
         "Like `capture`, but return a future at once, so that the simulation can go on.");
  method(
      "view", view, "camera",
      "Open a live view, at `max_fps` frames a second at most. By default it shows \"debug\" too.\n"
      "An `adaptive` one fits its size and quality to the link and the device while things move.\n"
      "The other arguments are as for `capture`, and `encoding` may also be \"h264\".",
      "max_fps"_a = py::none(), "adaptive"_a = false);
}

}  // namespace oriel::python
