#include <algorithm>
#include <limits>

#include "client_cpp/image_files/image_files.hpp"
#include "client_py/bindings.hpp"
#include "protocol/text.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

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
  const auto png = [&](std::span<const std::byte> rgb) {
    return py::bytes(encode_image({Channel::color, frame.camera.width, frame.camera.height, rgb},
                                  ImageFormat::png));
  };
  if (frame.has(Channel::color)) return png(frame.image(Channel::color).span());
  if (!frame.has(Channel::depth)) return py::none();
  const std::vector<std::uint8_t> shaded = shade_depth(frame.depth());
  return png(std::as_bytes(std::span(shaded)));
}

py::list save(const Frame& frame, py::handle path) {
  const py::object to_str = py::module_::import("os").attr("fsdecode");
  const py::object path_type = py::module_::import("pathlib").attr("Path");
  py::list written;
  for (const auto& file : frame.save(to_path(path))) {
    written.append(path_type(to_str(py::bytes(file.string()))));
  }
  return written;
}

py::object points(py::handle frame, py::handle space) {
  const std::string name = to_text(space, "space");
  if (name != "world" && name != "camera") {
    throw Error(ErrorCode::unknown_name, "space", in_quotes(name) + " is not world or camera");
  }
  std::vector<Point> cloud =
      point_cloud(to_frame(frame), name == "world" ? Space::world : Space::camera);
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
          "diverged", [](Self self) { return to_list(self.diverged); },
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

}  // namespace

const Frame& to_frame(py::handle object) {
  if (!py::isinstance<Frame>(object)) refuse_type(object, "frame", "an oriel.Frame");
  return object.cast<const Frame&>();
}

void bind_frames(py::module_& module) {
  bind_stream_info(module);
  bind_frame(module);
}

}  // namespace oriel::python
