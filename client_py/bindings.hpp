#pragma once

#include <memory>

#include "client_py/convert.hpp"

namespace oriel::python {

using ClientPtr = std::shared_ptr<Client>;
using SceneClass = py::class_<Client, ClientPtr>;

/// Something that a scene gave out. It keeps the scene open, as a Python user expects.
template <class T>
struct Owned {
  ClientPtr client;
  T item;
};

/// The name of a `T`, or a name itself; empty for `None`.
template <class T>
std::string to_name(py::handle object, const char* argument) {
  if (object.is_none()) return {};
  if (py::isinstance<Owned<T>>(object)) return object.cast<const Owned<T>&>().item.name();
  return to_text(object, argument);
}

inline void raise_warning(const std::string& text) {
  if (PyErr_WarnEx(PyExc_UserWarning, text.c_str(), 1) != 0) throw py::error_already_set();
}

/// Python need not destroy what is alive at exit, so `close` is called then on what still is, the
/// newest first: a video before its scene.
void close_at_exit(std::weak_ptr<void> item, void (*close)(void*));
/// For a worker of `multiprocessing`. Elsewhere, and after the first call, it does nothing.
void call_at_end_of_worker(void (*close_all)());

const Frame& to_frame(py::handle object);
const Camera& to_camera(py::handle object);
/// Whether it is `None`, a `Framing` or a camera's name, which `to_framing` takes.
bool is_framing(py::handle object);
Framing to_framing(py::handle object);
/// From one camera, or any number.
std::vector<Camera> to_cameras(py::handle cameras);

void bind_shapes(py::module_& module);
/// The shapes that are made from arrays, and the methods of a node that change those.
void bind_visuals(py::module_& module);
void bind_node_arrays(py::class_<Owned<Node>>& node);
/// Nodes, materials, lights and textures, and the scene's methods that make them.
void bind_content(py::module_& module, SceneClass& scene);
/// Factories and predictions. It adds to what `bind_content` made.
void bind_materials(py::module_& module);
/// Loading files, and what that gives.
void bind_models(py::module_& module, SceneClass& scene);
void bind_annotations(py::module_& module);
void bind_node_style(py::class_<Owned<Node>>& node);
/// Colour tables, and measurements of frames.
void bind_color(py::module_& module);
void bind_weather(py::module_& module, SceneClass& scene);
void bind_cameras(py::module_& module);
void bind_frames(py::module_& module);
/// Futures and views, and the scene's methods that make them.
void bind_pictures(py::module_& module, SceneClass& scene);
/// What `open` gives.
void bind_recording(py::module_& module);
void bind_video(py::module_& module, SceneClass& scene, const WaitHook& wait);
/// Controls, picks, drags and plots.
void bind_steering(py::module_& module, SceneClass& scene);

}  // namespace oriel::python
