// Controls, picks, drags and logged scalars.

#include "client_py/bindings.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

py::tuple tuple_of(const Point& point) { return py::make_tuple(point[0], point[1], point[2]); }

template <class T>
py::class_<Owned<T>> bind_control(py::module_& module, const char* name, const char* doc) {
  return py::class_<Owned<T>>(module, name, doc)
      .def_property_readonly(
          "name", [](const Owned<T>& self) { return self.item.name(); }, "As the viewer shows it.")
      .def(
          "remove", [](const Owned<T>& self) { self.item.remove(); }, "Take it out of the viewer.");
}

void bind_controls(py::module_& module, SceneClass& scene) {
  bind_control<Button>(module, "Button", "A button in the viewer, from `Scene.add_button`.")
      .def(
          "presses", [](const Owned<Button>& self) { return self.item.presses(); },
          "How often it has been pressed since the last call.");
  bind_control<Toggle>(module, "Toggle", "A switch in the viewer, from `Scene.add_toggle`.")
      .def_property_readonly(
          "value", [](const Owned<Toggle>& self) { return self.item.value(); },
          "As it was last set, here or in a viewer.")
      .def(
          "set",
          [](const Owned<Toggle>& self, py::handle value) {
            self.item.set(to_flag(value, "value"));
          },
          "value"_a, "Switch it, as a viewer can.");
  bind_control<Slider>(module, "Slider", "A slider in the viewer, from `Scene.add_slider`.")
      .def_property_readonly(
          "value", [](const Owned<Slider>& self) { return self.item.value(); },
          "As it was last set, here or in a viewer.")
      .def(
          "set",
          [](const Owned<Slider>& self, py::handle value) {
            self.item.set(to_number(value, "value"));
          },
          "value"_a, "Move it, as a viewer can.");

  scene
      .def(
          "add_button",
          [](const ClientPtr& self, py::handle name) {
            return Owned<Button>{self, self->add_button(to_text(name, "name"))};
          },
          "name"_a, "Show a button in the viewer. Like every control, it needs no commit.")
      .def(
          "add_toggle",
          [](const ClientPtr& self, py::handle name, py::handle value) {
            return Owned<Toggle>{self,
                                 self->add_toggle(to_text(name, "name"), to_flag(value, "value"))};
          },
          "name"_a, "value"_a = false, "Show a switch in the viewer.")
      .def(
          "add_slider",
          [](const ClientPtr& self, py::handle name, py::handle min, py::handle max,
             py::handle value, py::handle step) {
            const SliderOptions options{to_number(min, "min"), to_number(max, "max"),
                                        to_optional_number(value, "value"),
                                        to_number(step, "step")};
            return Owned<Slider>{self, self->add_slider(to_text(name, "name"), options)};
          },
          "name"_a, "min"_a = 0, "max"_a = 1, "value"_a = py::none(), "step"_a = 0,
          "Show a slider in the viewer. It starts at `value`, or else at `min`, and moves by\n"
          "`step`, or smoothly if that is 0.")
      .def("should_step", &Client::should_step,
           "False while a viewer has paused the run, but for once after each single step. The\n"
           "first call shows those two controls.")
      .def_property_readonly("paused", &Client::paused, "Whether the run is paused.")
      .def(
          "set_paused",
          [](const Client& self, py::handle paused) { self.set_paused(to_flag(paused, "paused")); },
          "paused"_a, "Pause or resume, as a viewer can.");
}

template <class T>
py::class_<T> bind_pointed(py::module_& module, const char* name, const char* doc) {
  return py::class_<T>(module, name, doc)
      .def_readonly("id", &T::id, "As in the id channel.")
      .def_readonly("node", &T::node, "The name of the node.")
      .def_readonly("index", &T::index, "The instance of that node.")
      .def_property_readonly(
          "point", [](const T& self) { return tuple_of(self.point); },
          "On the body, in the world's frame.")
      .def("__repr__", [name](const T& self) {
        return py::str("<oriel.{} {!r}[{}] at {}>")
            .format(name, self.node, self.index, tuple_of(self.point));
      });
}

void bind_pointer(py::module_& module, SceneClass& scene) {
  bind_pointed<Pick>(module, "Pick", "A click on instance `index` of `node`, in the world's frame.")
      .def_property_readonly(
          "normal", [](const Pick& self) { return tuple_of(self.normal); },
          "Of the surface there.");
  bind_pointed<Drag>(module, "Drag",
                     "A body that is held at `local`, in its own frame, and pulled toward\n"
                     "`target`. `point` is where `local` was in the world when the pointer moved.")
      .def_property_readonly(
          "local", [](const Drag& self) { return tuple_of(self.local); },
          "Where it is held, in its own frame.")
      .def_property_readonly(
          "target", [](const Drag& self) { return tuple_of(self.target); },
          "Where that is pulled to, in the world's frame.");
  scene
      .def(
          "picks",
          [](const Client& self) {
            py::list picks;
            for (Pick& pick : self.picks()) picks.append(std::move(pick));
            return picks;
          },
          "The clicks on bodies since the last call, oldest first.")
      .def(
          "drag",
          [](const Client& self) {
            std::optional<Drag> drag = self.drag();
            return drag ? py::cast(std::move(*drag)) : py::none();
          },
          "The body that a viewer holds now, or None.");
}

}  // namespace

void bind_steering(py::module_& module, SceneClass& scene) {
  bind_controls(module, scene);
  bind_pointer(module, scene);
  scene
      .def(
          "log",
          [](const Client& self, py::handle name, py::handle value, py::handle time) {
            self.log(to_text(name, "name"), to_number(value, "value"),
                     to_optional_number(time, "time"));
          },
          "name"_a, "value"_a, "time"_a = py::none(),
          "Add a point to the plot of that name. It leaves with the next commit, and by default\n"
          "has its time. NaN and infinity leave a gap.")
      .def("wants_update", &Client::wants_update,
           "Whether a viewer is due a frame, or the scene is recorded. If not, setting poses may "
           "be\n"
           "skipped. It never waits.")
      .def_property_readonly("url", &Client::url,
                             "Opens this scene in a browser. It holds this client's token.")
      .def_property_readonly("view_url", &Client::view_url,
                             "The same, for those who may only look.");
}

}  // namespace oriel::python
