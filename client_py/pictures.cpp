#include <algorithm>
#include <limits>

#include "client_cpp/image_files/image_files.hpp"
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
                         .encoding = to_encoding(encoding),
                         .jpeg_quality = to_uint32(jpeg_quality, "jpeg_quality")};
  for (const std::string& name : to_texts(channels, "channels")) {
    options.channels.add(parse_channel(name));
  }
  if (!layers.is_none()) options.layers = to_texts(layers, "layers");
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
  ExportOptions options{.settings = to_patch(settings)};
  if (!layers.is_none()) options.layers = to_texts(layers, "layers");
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
                 py::handle max_fps, bool adaptive) {
  const ViewOptions options{to_options(channels, settings, layers, encoding, jpeg_quality),
                            to_optional_number(max_fps, "max_fps").value_or(0), adaptive};
  if (is_framing(camera)) return {self, self->view(to_framing(camera), options)};
  return {self, self->view(to_camera(camera), options)};
}

py::object pixels(const Frame& frame, Channel channel) {
  const Bytes& image = frame.image(channel);
  const std::size_t height = frame.camera.height;
  const std::size_t width = frame.camera.width;
  const std::size_t bytes = bytes_per_pixel(channel, frame.alpha);
  if (channel == Channel::color)
    return to_numpy(image.owner(), image.data(), "B", {height, width, bytes});
  if (bytes == 12) return to_numpy(image.owner(), image.data(), "f", {height, width, 3});
  return to_numpy(image.owner(), image.data(), channel == Channel::depth ? "f" : "I",
                  {height, width});
}

PyObject* get_channel(PyObject* self, void* channel) {
  try {
    return pixels(py::handle(self).cast<const Frame&>(), *static_cast<Channel*>(channel))
        .release()
        .ptr();
  } catch (...) {
    // Thrown again inside pybind11, it becomes the Python exception that it should.
    const py::cpp_function rethrow(
        [error = std::current_exception()] { std::rethrow_exception(error); });
    return PyObject_CallNoArgs(rethrow.ptr());
  }
}

// Near is white, far is dark grey, and no hit is black.
std::vector<std::uint8_t> shade_depth(const Array<float>& depths) {
  float nearest = std::numeric_limits<float>::max();
  float farthest = std::numeric_limits<float>::lowest();
  for (const float depth : depths) {
    if (depth == 0) continue;
    nearest = std::min(nearest, depth);
    farthest = std::max(farthest, depth);
  }
  std::vector<std::uint8_t> rgb;
  for (const float depth : depths) {
    const float away = depth > nearest ? (depth - nearest) / (farthest - nearest) : 0;
    rgb.insert(rgb.end(), 3, depth == 0 ? 0 : static_cast<std::uint8_t>(255 - 200 * away));
  }
  return rgb;
}

py::object notebook_png(const Frame& frame) {
  const auto has = [&](Channel channel) {
    return !frame.images[static_cast<std::size_t>(channel)].empty();
  };
  const auto png = [&](std::span<const std::byte> rgb) {
    return py::bytes(encode_image({Channel::color, frame.camera.width, frame.camera.height, rgb},
                                  ImageFormat::png));
  };
  if (has(Channel::color)) return png(frame.image(Channel::color).span());
  if (!has(Channel::depth)) return py::none();
  const std::vector<std::uint8_t> shaded = shade_depth(frame.depth());
  return png(std::as_bytes(std::span(shaded)));
}

py::list save(const Frame& frame, py::handle path) {
  const py::object to_str = py::module_::import("os").attr("fsdecode");
  const py::object path_type = py::module_::import("pathlib").attr("Path");
  py::list written;
  for (const auto& file : save_frames(to_path(path), {&frame, 1})) {
    written.append(path_type(to_str(py::bytes(file.string()))));
  }
  return written;
}

py::object points(const Frame& frame, py::handle space) {
  const std::string name = to_text(space, "space");
  if (name != "world" && name != "camera") {
    throw Error(ErrorCode::unknown_name, "space", in_quotes(name) + " is not world or camera");
  }
  std::vector<Point> cloud = point_cloud(frame, name == "world" ? Space::world : Space::camera);
  const std::size_t count = cloud.size();
  return to_numpy(std::move(cloud), "d", {count, 3});
}

void bind_stream_info(py::module_& module) {
  py::class_<StreamInfo>(module, "StreamInfo", "How a view's frame was made.")
      .def_readonly("input", &StreamInfo::input, "The number of the last change that it shows.")
      .def_readonly("key", &StreamInfo::key, "It was decoded without the frames before it.")
      .def_readonly("refined", &StreamInfo::refined, "It is an adaptive view's finished picture.")
      .def_readonly("provisional", &StreamInfo::provisional,
                    "It lacks something that the daemon is still preparing.")
      .def_readonly("viewers", &StreamInfo::viewers, "The views that it was drawn for.")
      .def_readonly("render_ms", &StreamInfo::render_ms, "The device's time.")
      .def_readonly("encode_ms", &StreamInfo::encode_ms, "The encoder's time.")
      .def_readonly("round_trip_ms", &StreamInfo::round_trip_ms, "Of the connection.")
      .def_readonly("bit_rate", &StreamInfo::bit_rate,
                    "Bits a second that the link is believed to take, if the view is adaptive.");
}

void bind_frame(py::module_& module) {
  using Self = const Frame&;
  py::class_<Frame> frame(
      module, "Frame",
      "One camera's picture of one step, top row first. Its arrays are not copies, and stay valid\n"
      "for as long as they are held. A channel that was not asked for raises.");
  const auto channel = [&](Channel which, const char* doc) {
    // A plain descriptor costs a third of a pybind11 property, and may be read hundreds of times a
    // step.
    static std::array<std::pair<Channel, PyGetSetDef>, kChannelCount> descriptors;
    auto& [closure, descriptor] = descriptors.at(static_cast<std::size_t>(which));
    closure = which;
    descriptor = {to_string(which).data(), get_channel, nullptr, doc, &closure};
    frame.attr(descriptor.name) = py::reinterpret_steal<py::object>(
        PyDescr_NewGetSet(reinterpret_cast<PyTypeObject*>(frame.ptr()), &descriptor));
  };
  channel(Channel::color, "(H, W, 3) uint8, with a fourth channel on a transparent background.");
  channel(Channel::linear, "(H, W, 3) float32, before the tone curve.");
  channel(Channel::depth, "(H, W) float32 metres along the optical axis; 0 for no hit.");
  channel(Channel::id, "(H, W) uint32; 0 for no hit. See `Node.ids` and `Scene.names`.");
  channel(Channel::label, "(H, W) uint32; 0 for no hit.");
  channel(Channel::normal, "(H, W, 3) float32, in the world's frame; 0 for no hit.");
  frame.def_readonly("step", &Frame::step, "The number of the step that it shows.")
      .def_readonly("time", &Frame::time, "That step's simulation time, in seconds.")
      .def_readonly("episode", &Frame::episode, "Goes up at a cut, and when time goes backwards.")
      .def_readonly("camera", &Frame::camera, "The camera, posed in the world.")
      .def_property_readonly(
          "K", [](Self self) { return to_numpy(self.camera.K, "d", {3, 3}); }, "The intrinsics.")
      .def_property_readonly(
          "world_from_camera",
          [](Self self) { return to_numpy(self.camera.world_from_camera, "d", {4, 4}); },
          "The camera's pose in the world, even if it rides on a node.")
      .def_readonly("sequence", &Frame::sequence, "Of a view: its count of frames, from 1.")
      .def_readonly("dropped", &Frame::dropped, "Of a view: the steps that it has skipped so far.")
      .def_readonly("stream", &Frame::stream, "Of a view: how the frame was made.")
      .def_readonly("encoded_bytes", &Frame::encoded_bytes, "The size that it travelled in.")
      .def_property_readonly(
          "diverged",
          [](Self self) {
            py::list names;
            for (const std::string& name : self.diverged) names.append(name);
            return names;
          },
          "Of a view: bodies shown at their last good pose, as \"balls[3]\".")
      .def("save", save, "path"_a,
           "Write PNG, JPEG, EXR or NPY, and return the paths. With several channels, out.png\n"
           "becomes out.color.png, out.depth.png and so on.")
      .def("_repr_png_", notebook_png)
      .def("__repr__", [](Self self) {
        return py::str("<oriel.Frame {}x{} of step {}>")
            .format(self.camera.width, self.camera.height, self.step);
      });
  module.def("point_cloud", points, "frame"_a, "space"_a = "world",
             "The surface point of each pixel with a depth, as (N, 3) float64 in the \"world\" or\n"
             "\"camera\" frame. They are in the order of `frame.color[frame.depth != 0]`.");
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

const Camera& to_camera(py::handle object) {
  py::detail::make_caster<Camera> caster;
  if (object.is_none() || !caster.load(object, false))
    refuse_type(object, "camera", "an oriel.Camera");
  return py::detail::cast_op<const Camera&>(caster);
}

bool is_framing(py::handle object) {
  return object.is_none() || py::isinstance<Framing>(object) || py::isinstance<py::str>(object);
}

Framing to_framing(py::handle object) {
  if (py::isinstance<py::str>(object)) return {.camera = to_camera_name(object)};
  return object.is_none() ? Framing{} : object.cast<Framing>();
}

std::vector<Camera> to_cameras(py::handle cameras) {
  if (py::isinstance<Camera>(cameras)) return {to_camera(cameras)};
  if (!py::isinstance<py::iterable>(cameras)) refuse_type(cameras, "cameras", "cameras");
  std::vector<Camera> list;
  list.reserve(py::len_hint(cameras));
  for (const py::handle camera : cameras) list.push_back(to_camera(camera));
  return list;
}

void bind_pictures(py::module_& module, SceneClass& scene) {
  bind_stream_info(module);
  bind_frame(module);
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
