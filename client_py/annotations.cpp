// Labels, decals and grids, and the methods of a node for its style and its texts.
#include "client_py/bindings.hpp"

namespace oriel::python {

using namespace py::literals;

void bind_node_style(py::class_<Owned<Node>>& node) {
  using Self = const Owned<Node>&;
  node.def(
          "set_style",
          [](Self self, const py::kwargs& fields) { self.item.set_style(to_patch(fields)); },
          "Change how the node and its descendants are drawn, as in `ghost=True`; None unsets a "
          "field.")
      .def(
          "set_texts",
          [](Self self, py::handle texts) { self.item.set_texts(to_texts(texts, "texts")); },
          "texts"_a, "Give labels new texts: one for each, or one for all.");
}

void bind_annotations(py::module_& module) {
  const py::none none;
  py::class_<Labels, Shape>(module, "Labels",
                            "Texts at xyz (N, 3), of a constant size in pixels.\n"
                            "With no xyz, there is one on each instance of the node's parent.")
      .def(py::init([](py::handle xyz, py::handle texts) {
             const std::vector<std::string> list = to_texts(texts, "texts");
             return xyz.is_none() ? Labels(list) : Labels(Numbers(xyz, "xyz").rows(), list);
           }),
           "xyz"_a = none, "texts"_a = none);
  py::class_<Decal, Shape>(module, "Decal",
                           "Lays the node's material on the surfaces in a box of this size.\n"
                           "The image spans X and Y, and is projected along -Z.")
      .def(py::init([](py::handle size) { return Decal(to_numbers<3>(size, "size")); }), "size"_a);
  py::class_<Grid, Shape>(module, "Grid",
                          "Lines on the XY plane, `spacing` apart at the finest; by default, with "
                          "no end.")
      .def(py::init([](py::handle spacing, py::handle size) {
             return Grid(to_optional_number(spacing, "spacing"), to_optional_number(size, "size"));
           }),
           "spacing"_a = none, "size"_a = none);
}

}  // namespace oriel::python
