#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

Camera finish(Camera camera, py::handle near, py::handle far, py::handle parent, py::handle world) {
  camera.near = to_optional_number(near, "near").value_or(camera.near);
  camera.far = to_optional_number(far, "far").value_or(camera.far);
  camera.parent = to_name<Node>(parent, "parent");
  if (!world.is_none()) camera.world = to_uint32(world, "world");
  validate(camera);
  return camera;
}

// `extent` is the factory's third argument, which says how much the camera sees.
auto aimed(decltype(Camera::look_at)* factory, const char* extent_name) {
  return [=](py::handle eye, py::handle target, py::handle extent, py::handle size, py::handle up,
             py::handle near, py::handle far, py::handle parent, py::handle world) {
    return finish(factory(to_numbers<3>(eye, "eye"), to_numbers<3>(target, "target"),
                          to_number(extent, extent_name), to_size(size), to_numbers<3>(up, "up")),
                  near, far, parent, world);
  };
}

auto calibrated(decltype(Camera::from_intrinsics)* factory) {
  return [=](py::handle K, py::handle size, py::handle pose, py::handle distortion, py::handle near,
             py::handle far, py::handle parent, py::handle world) {
    std::vector<double> coefficients;
    if (!distortion.is_none()) {
      // OpenCV gives them as a row or as a column.
      const py::object flat = as_array(distortion, "distortion").attr("ravel")();
      coefficients = Numbers(flat, "distortion").values({-1});
    }
    return finish(factory(to_numbers<9>(K, "K", {3, 3}), to_size(size),
                          pose.is_none() ? Camera{}.world_from_camera
                                         : to_numbers<16>(pose, "world_from_camera", {4, 4}),
                          coefficients),
                  near, far, parent, world);
  };
}

Framing make_framing(py::handle size, py::handle fov, py::handle eye, py::handle target,
                     py::handle world, py::handle camera) {
  Framing framing{
      .size = to_size(size), .fov = to_number(fov, "fov"), .world = to_uint32(world, "world")};
  if (!eye.is_none()) framing.eye = to_numbers<3>(eye, "eye");
  if (!target.is_none()) framing.target = to_numbers<3>(target, "target");
  if (!camera.is_none()) framing.camera = to_camera_name(camera);
  validate(framing);
  return framing;
}

// For pickle and copy: cameras go to worker processes, and are kept beside data sets.
py::tuple to_state(const Camera& camera) {
  return py::make_tuple(static_cast<int>(camera.projection),
                        py::make_tuple(camera.width, camera.height), to_numpy(camera.K, "d", {9}),
                        to_numpy(camera.distortion, "d", {8}),
                        to_numpy(camera.world_from_camera, "d", {16}), camera.near, camera.far,
                        camera.parent, camera.world);
}

Camera from_state(const py::tuple& state) {
  const auto [width, height] = to_size(state[1]);
  return finish({static_cast<Projection>(state[0].cast<std::uint8_t>()), width, height,
                 to_numbers<9>(state[2], "K"), to_numbers<8>(state[3], "distortion"),
                 to_numbers<16>(state[4], "world_from_camera")},
                state[5], state[6], state[7], state[8]);
}

const char* projection_name(const Camera& camera) {
  constexpr std::array kNames{"pinhole", "orthographic", "fisheye"};
  return kNames.at(static_cast<std::size_t>(camera.projection));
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

void bind_cameras(py::module_& module) {
  using Self = const Camera&;
  const py::none none;
  const Framing defaults;
  const py::tuple size = py::make_tuple(defaults.size[0], defaults.size[1]);
  const py::tuple up = py::make_tuple(0, 0, 1);

  py::class_<Camera> camera(
      module, "Camera",
      "A camera in OpenCV's convention: x right, y down, z forward, and the centre of the "
      "top-left\n"
      "pixel at (0, 0). `size` is (width, height). With a `parent`, it is posed in that node's\n"
      "frame. It sees the instances of its `world`, and those that are in all worlds.");
  camera.def(py::init([](const py::args&, const py::kwargs&) -> Camera {
    throw py::type_error("make one with oriel.Camera.look_at or oriel.Camera.from_intrinsics");
  }));
  const auto factory = [&](const char* name, auto function, const char* doc, const auto&... first) {
    camera.def_static(name, function, first..., py::kw_only(), "near"_a = none, "far"_a = none,
                      "parent"_a = none, "world"_a = none, doc);
  };
  factory("look_at", aimed(Camera::look_at, "fov"),
          "A pinhole camera; `fov` is vertical, in degrees.", "eye"_a, "target"_a,
          "fov"_a = defaults.fov, "size"_a = size, "up"_a = up);
  factory("orthographic", aimed(Camera::orthographic, "height"),
          "Parallel rays; the picture spans `height` metres from top to bottom.", "eye"_a,
          "target"_a, "height"_a, "size"_a = size, "up"_a = up);
  factory("from_intrinsics", calibrated(Camera::from_intrinsics),
          "A pinhole camera from a 3x3 K, a 4x4 pose, and OpenCV's 4, 5 or 8 coefficients.", "K"_a,
          "size"_a, "world_from_camera"_a = none, "distortion"_a = none);
  factory("fisheye", calibrated(Camera::fisheye),
          "The equidistant model of cv2.fisheye, with its 4 coefficients or none.", "K"_a, "size"_a,
          "world_from_camera"_a = none, "distortion"_a = none);

  camera
      .def_property_readonly("projection", projection_name,
                             "\"pinhole\", \"orthographic\" or \"fisheye\".")
      .def_property_readonly(
          "size", [](Self self) { return py::make_tuple(self.width, self.height); },
          "Width and height, in pixels.")
      .def_property_readonly(
          "K", [](Self self) { return to_numpy(self.K, "d", {3, 3}); },
          "The intrinsics. For an orthographic camera, fx and fy are pixels a metre.")
      .def_property_readonly(
          "world_from_camera",
          [](Self self) { return to_numpy(self.world_from_camera, "d", {4, 4}); },
          "The pose; with a parent, in that node's frame.")
      .def_property_readonly(
          "distortion",
          [](Self self) {
            return to_numpy(self.distortion, "d",
                            {self.projection == Projection::fisheye ? 4U : 8U});
          },
          "The coefficients, in OpenCV's order.")
      .def_readonly("near", &Camera::near, "Metres; nothing nearer is seen.")
      .def_readonly("far", &Camera::far, "Metres; nothing farther is seen.")
      .def_property_readonly(
          "parent",
          [](Self self) {
            return self.parent.empty() ? py::object(py::none()) : py::str(self.parent);
          },
          "The name of the node that carries the camera, or None.")
      .def_readonly("world", &Camera::world, "The index of the world that it sees.")
      .def(
          "__eq__", [](Self self, Self other) { return self == other; }, py::is_operator())
      .def("__hash__",
           [](Self self) {
             const auto& pose = self.world_from_camera;
             return py::hash(py::make_tuple(self.width, self.K[0], pose[0], pose[1], pose[3],
                                            pose[7], pose[11], self.parent, self.world));
           })
      .def(py::pickle(&to_state, &from_state))
      .def("__repr__", [](Self self) {
        return py::str("<oriel.Camera {} {}x{}>")
            .format(projection_name(self), self.width, self.height);
      });

  py::class_<Framing>(
      module, "Framing",
      "A look-at camera whose eye or target, if left out, is chosen to show the scene.\n"
      "With `camera`, it is instead the scene's camera of that name, at this size.")
      .def(py::init(&make_framing), "size"_a = size, "fov"_a = defaults.fov, "eye"_a = none,
           "target"_a = none, "world"_a = 0, "camera"_a = none);
}

}  // namespace oriel::python
