// The shapes that are made from arrays, and `Node.set`.
#include <deque>

#include "client_cpp/visuals/visual.hpp"
#include "client_py/bindings.hpp"
#include "protocol/text.hpp"

namespace oriel::python {
namespace {

using namespace py::literals;

/// Gathers the arguments of `Node.set`, and holds their arrays.
class Arguments {
 public:
  void add(const std::string& name, py::handle value) {
    if (std::ranges::count(names_, name) != 0) {
      throw Error(ErrorCode::invalid_argument, name, "is given twice");
    }
    names_.push_back(name);
    if (value.is_none()) return;
    if (name == "cameras") {
      arrays.cameras = to_cameras(value);
    } else if (name == "texts") {
      arrays.texts = to_texts(value, "texts");
    } else if (name == "row" || name == "column") {
      (name == "row" ? arrays.row : arrays.column) = to_uint32(value, name.c_str());
    } else {
      const NamedArray& array = find(name);
      const Numbers& numbers = held_.emplace_back(value, array.name);
      arrays.*array.member = array.is_list ? numbers.list_or_rows() : numbers.rows();
    }
  }

  NodeArrays arrays;

 private:
  static const NamedArray& find(const std::string& name) {
    std::vector<std::string_view> known;
    for (const NamedArray& array : named_arrays()) {
      if (array.name == name) return array;
      known.emplace_back(array.name);
    }
    throw Error(ErrorCode::unknown_name, "set",
                "no array is called " + in_quotes(name) + suggestion(name, known));
  }

  std::vector<std::string> names_;
  std::deque<Numbers> held_;
};

void set(const Owned<Node>& self, const py::args& positional, const py::kwargs& named) {
  Arguments arguments;
  if (!positional.empty()) {
    const std::vector<std::string_view> names = self.item.array_names();
    if (positional.size() > names.size()) {
      throw Error(ErrorCode::invalid_argument, "set",
                  "this shape takes " + std::to_string(names.size()) + " arrays by position");
    }
    for (std::size_t i = 0; i < positional.size(); ++i) {
      arguments.add(std::string(names[i]), positional[i]);
    }
  }
  for (const auto& [name, value] : named) arguments.add(to_text(name, "set"), value);
  self.item.set(arguments.arrays);
}

template <class Pointing>
void bind_pointing(py::class_<Pointing, Shape> shape, const char* first, const py::arg_v& second,
                   double scale) {
  shape.def(py::init([first, name = second.name](py::handle at, py::handle along, py::handle width,
                                                 py::handle factor) {
              return Pointing(Numbers(at, first).rows(), Numbers(along, name).rows(),
                              Numbers(width, "width").list(), to_number(factor, "scale"));
            }),
            py::arg(first), second, "width"_a = py::none(), "scale"_a = scale);
}

}  // namespace

void bind_node_arrays(py::class_<Owned<Node>>& node) {
  node.def("set", set,
           "Give new arrays, of any length, named and ordered as the node's shape takes them.\n\n"
           "`colors`, `scalars` and `world` have a row for each point, line and so on, or one for "
           "all.\nA height map takes `heights`, and for a rectangle its first `row` and `column`.\n"
           "Other shapes take `xyz`, which decides their count, `wxyz`, `xyzw` and `scales`.")
      .def(
          "set_scalars",
          [](const Owned<Node>& self, py::handle scalars) {
            self.item.set_scalars(Numbers(scalars, "scalars").list_or_rows());
          },
          "scalars"_a,
          "Colour by a number for each instance, or for each vertex of a mesh. None ends that.");
}

void bind_visuals(py::module_& module) {
  const py::none none;
  py::class_<Points, Shape>(module, "Points",
                            "Spheres at xyz (N, 3), with one radius or N: a cloud, or particles.")
      .def(py::init([](py::handle xyz, py::handle radius) {
             return Points(Numbers(xyz, "xyz").rows(), Numbers(radius, "radius").list());
           }),
           "xyz"_a, "radius"_a = none);
  py::class_<Lines, Shape>(module, "Lines", "Rods from starts (N, 3) to ends (N, 3).")
      .def(py::init([](py::handle starts, py::handle ends, py::handle width) {
             return Lines(Numbers(starts, "starts").rows(), Numbers(ends, "ends").rows(),
                          Numbers(width, "width").list());
           }),
           "starts"_a, "ends"_a, "width"_a = none);
  bind_pointing<Arrows>({module, "Arrows", "Arrows whose tips are at origins + scale * vectors."},
                        "origins", "vectors"_a = none, 1);
  bind_pointing<Contacts>(
      {module, "Contacts", "Balls at xyz (N, 3), with arrows of `scale` metres for each newton."},
      "xyz", "forces"_a = none, 0.01);
  py::class_<Axes, Shape>(module, "Axes", "Coordinate frames: red, green and blue for x, y and z.")
      .def(py::init([](py::handle xyz, py::handle wxyz, py::handle xyzw, py::handle size,
                       py::handle width) {
             return Axes(Numbers(xyz, "xyz").rows(),
                         {Numbers(wxyz, "wxyz").rows(), Numbers(xyzw, "xyzw").rows(),
                          Numbers(size, "size").list(), Numbers(width, "width").list()});
           }),
           "xyz"_a = none, py::kw_only(), "wxyz"_a = none, "xyzw"_a = none, "size"_a = none,
           "width"_a = none);
  py::class_<Trails, Shape>(
      module, "Trails",
      "The last `length` moves of N bodies. Each `set(xyz)` adds one; a cut clears.")
      .def(py::init([](py::handle xyz, py::handle length, py::handle width) {
             return Trails(Numbers(xyz, "xyz").rows(), to_uint32(length, "length"),
                           Numbers(width, "width").list());
           }),
           "xyz"_a = none, "length"_a = 100, "width"_a = none);
  py::class_<Frusta, Shape>(module, "Frusta", "The outline of what cameras see, as far as `depth`.")
      .def(py::init([](py::handle cameras, py::handle depth, py::handle width) {
             return Frusta(to_cameras(cameras), Numbers(depth, "depth").list(),
                           Numbers(width, "width").list());
           }),
           "cameras"_a, "depth"_a = none, "width"_a = none);
  py::class_<HeightMap, Shape>(
      module, "HeightMap",
      "A centred surface through heights[row, column], which is (y, x), of this size along x and "
      "y.\nWith the name of a colour map, it is coloured by height.")
      .def(py::init([](py::handle heights, py::handle size, py::handle map) {
             return HeightMap(Numbers(heights, "heights").rows(), to_numbers<2>(size, "size"),
                              map.is_none() ? "" : to_text(map, "color_map"));
           }),
           "heights"_a, "size"_a, "color_map"_a = none);
  module.def(
      "color_map",
      [](py::handle colors) { return Texture{color_map(Numbers(colors, "colors").rows())}; },
      "colors"_a,
      "A style's `color_map_image`, from (N, 3) colours at even steps: linear floats, or sRGB "
      "integers.");
}

}  // namespace oriel::python
