#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

VideoFormat to_video_format(py::handle fps, py::handle crf) {
  VideoFormat format{.fps = to_number(fps, "fps")};
  if (!crf.is_none()) format.crf = to_uint32(crf, "crf");
  return format;
}

using VideoPtr = std::shared_ptr<Owned<Video>>;
using VideoWriterPtr = std::shared_ptr<VideoWriter>;

VideoPtr open_video(const ClientPtr& self, py::handle path, py::handle camera, py::handle fps,
                    py::handle settings, py::handle layers, py::handle speed, py::handle crf) {
  const VideoOptions options{to_video_format(fps, crf), to_number(speed, "speed"),
                             to_patch(settings), to_layers(layers)};
  auto video = std::make_shared<Owned<Video>>(Owned<Video>{
      self, is_framing(camera) ? self->video(to_path(path), to_framing(camera), options)
                               : self->video(to_path(path), to_camera(camera), options)});
  close_at_exit(video, [](void* item) { static_cast<Owned<Video>*>(item)->item.close(); });
  return video;
}

/// An exception on its way out matters more than that it left the video empty.
template <class T>
void close_on_exit(T& video, const py::args& exception) {
  try {
    video.close();
  } catch (const Error& error) {
    if (exception.empty() || exception[0].is_none()) throw;
    PySys_FormatStderr("oriel: %s\n", error.what());
  }
}

void bind_video_writer(py::module_& module, const WaitHook& wait) {
  py::class_<VideoWriter, VideoWriterPtr>(
      module, "VideoWriter",
      "Writes frames or arrays to a .mp4, .mov, .mkv or .webm file, through "
      "ffmpeg.\nA lower `crf`, from 1 to 51, is finer and larger.")
      .def(py::init([wait](py::handle path, py::handle fps, py::handle crf) {
             auto writer =
                 std::make_shared<VideoWriter>(to_path(path), to_video_format(fps, crf), wait);
             close_at_exit(writer, [](void* item) { static_cast<VideoWriter*>(item)->close(); });
             return writer;
           }),
           "path"_a, "fps"_a = VideoFormat{}.fps, py::kw_only(), "crf"_a = py::none())
      .def(
          "write",
          [](VideoWriter& self, py::handle frame) {
            if (py::isinstance<Frame>(frame)) return self.write(frame.cast<const Frame&>());
            const Pixels pixels(frame);
            self.write(pixels.numbers.rows(), pixels.size);
          },
          "frame"_a,
          "Add a `Frame`'s colours, or an (H, W), (H, W, 3) or (H, W, 4) array of integers to 255\n"
          "or floats to 1.")
      .def_property_readonly("frame_count", &VideoWriter::frame_count, "So far.")
      .def("close", &VideoWriter::close, "Finish the file, which appears only now.")
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", close_on_exit<VideoWriter>);
}

}  // namespace

void bind_video(py::module_& module, SceneClass& scene, const WaitHook& wait) {
  bind_video_writer(module, wait);
  using Self = Owned<Video>&;
  py::class_<Owned<Video>, VideoPtr>(
      module, "Video",
      "A video of a live scene, which is drawn and encoded while the "
      "simulation goes on.")
      .def(
          "capture", [](Self self) { self.item.capture(); },
          "Commit pending edits, and add one frame of that step.")
      .def(
          "update",
          [](Self self, py::handle time) { return self.item.update(to_number(time, "time")); },
          "time"_a,
          "Add the frames that are due by this simulation time, often none, and return their\n"
          "number. Call it after each commit.")
      .def(
          "set_camera",
          [](Self self, py::handle camera) { self.item.set_camera(to_camera(camera)); }, "camera"_a,
          "Look through another camera of the same size from now on.")
      .def_property_readonly(
          "frame_count", [](Self self) { return self.item.frame_count(); }, "So far.")
      .def(
          "close", [](Self self) { self.item.close(); }, "Finish the file, which appears only now.")
      .def("__enter__", [](const py::object& self) { return self; })
      .def("__exit__", [](Self self, const py::args& raised) { close_on_exit(self.item, raised); });
  scene.def(
      "video", open_video, "path"_a, "camera"_a = py::none(), "fps"_a = VideoFormat{}.fps,
      "settings"_a = py::none(), "layers"_a = py::none(), py::kw_only(),
      "speed"_a = VideoOptions{}.speed, "crf"_a = py::none(),
      "Start a .mp4, .mov, .mkv or .webm file. `camera`, `settings` and `layers` are as for\n"
      "`capture`, and `crf` as for `VideoWriter`. `speed` is the simulated seconds in a second\n"
      "of video, for `Video.update`.");
}

}  // namespace oriel::python
