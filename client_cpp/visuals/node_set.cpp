// `Node::set`: new arrays, of any length.
#include "client_cpp/visuals/node_set.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client_cpp/client.hpp"
#include "client_cpp/session.hpp"
#include "client_cpp/visuals/height_map.hpp"
#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/texts.hpp"

namespace oriel::inline client {
namespace {

/// How a node's rows, as the caller sees them, map to its instances.
struct Layout {
  std::size_t items;
  std::size_t instances_an_item = 1;
};

/// A row for each instance, from one for each item.
template <class T>
Array<T> spread(const Array<T>& rows, std::size_t width, const Layout& layout) {
  if (rows.size() <= width || layout.instances_an_item == 1) return rows;
  Buffer<T> result(rows.size() * layout.instances_an_item);
  for (std::size_t i = 0; width * i < result.size(); ++i) {
    std::copy_n(&rows[i / layout.instances_an_item * width], width, &result[width * i]);
  }
  return std::move(result).freeze();
}

/// Cut short, or continued with its last row.
template <class T>
Array<T> fitted(const Array<T>& rows, std::size_t width, std::size_t count) {
  if (rows.size() <= width || rows.size() == width * count) return rows;
  if (count == 0) return pooled_copy(rows.span().last(width));
  Buffer<T> result(width * count);
  for (std::size_t i = 0; i < count; ++i) {
    std::copy_n(&rows[std::min(width * i, rows.size() - width)], width, &result[width * i]);
  }
  return std::move(result).freeze();
}

/// Fills in the arrays that a new set of instances lacks, from the old.
void carry_over(UpdateNode& update, const Instances& old) {
  Instances& next = update.instances;
  const auto fill = [&](auto& rows, const auto& earlier, std::size_t width) {
    if (rows.empty()) rows = fitted(earlier, width, *update.count);
  };
  fill(next.xyzw, old.xyzw, 4);
  fill(next.scales, old.scales, 3);
  fill(next.colors, old.colors, 4);
  fill(next.worlds, old.worlds, 1);
  if (update.vertex_scalars.empty()) fill(next.scalars, old.scalars, 1);
}

[[noreturn]] void refuse_shapeless(const char* argument, const std::string& node) {
  throw array_error(ErrorCode::invalid_argument, {argument, node},
                    "it has no shape to colour; colour the nodes under it, or give them all a "
                    "material with set_style");
}

bool is_bare_frame(const Geometry& geometry, Annotation annotation) {
  return geometry.kind == ShapeKind::none && annotation == Annotation::none;
}

void read_scalars(const ArrayView& scalars, const SceneNode& node, const Layout& layout,
                  UpdateNode& update) {
  if (!scalars) return;
  if (node.geometry.kind == ShapeKind::none && node.annotation != Annotation::labels) {
    refuse_shapeless("scalars", node.name);
  }
  if (node.geometry.form == Form::height_map && scalars.columns() > 1) {
    update.vertex_scalars = read_height_map_scalars(scalars, node);
    return;
  }
  const std::size_t rows = row_count(scalars, 1);
  const std::size_t vertices = node.geometry.mesh ? node.geometry.mesh->vertices.size() / 3 : 0;
  if (node.geometry.mesh && (rows == vertices || (rows != layout.items && rows != 1))) {
    update.vertex_scalars = read_floats(scalars, {"scalars", node.name, vertices});
    return;
  }
  update.instances.scalars =
      spread(read_floats(scalars, {"scalars", node.name, layout.items, true}), 1, layout);
}

void read_colors_and_worlds(const ArrayView& colors, const char* colors_name,
                            const ArrayView& world, const std::string& node, const Layout& layout,
                            Instances& instances) {
  instances.colors =
      spread(read_colors(colors, {colors_name, node, layout.items, true}), 4, layout);
  instances.worlds = spread(read_worlds(world, {"world", node, layout.items, true}), 1, layout);
}

std::vector<std::string_view> arguments_of(const SceneNode& node, const Visual* visual) {
  if (visual != nullptr) return visual->arguments();
  std::vector<std::string_view> names{"xyz", "wxyz", "xyzw", "scales"};
  if (node.geometry.form == Form::height_map) {
    names.insert(names.begin(), {"heights", "row", "column"});
  } else if (node.geometry.mesh) {
    names.emplace_back("vertices");
  }
  return names;
}

/// Throws for an array that the node does not take. True if any is for its shape.
bool check_arguments(const NodeArrays& given, const SceneNode& node, const Visual* visual) {
  std::vector<std::string_view> names = arguments_of(node, visual);
  const auto own = std::ssize(names);
  if (visual == nullptr || !visual->has_colors) names.insert(names.end(), {"colors", "scalars"});
  names.emplace_back("world");
  bool any_own = false;
  const auto check = [&](std::string_view name, bool is_given) {
    if (!is_given) return;
    const auto found = std::ranges::find(names, name);
    any_own |= found - names.begin() < own;
    if (found != names.end()) return;
    std::string list;
    for (const std::string_view taken : names) list.append(list.empty() ? "" : ", ").append(taken);
    throw array_error(ErrorCode::invalid_argument, {name, node.name},
                      "is not for this shape, which takes " + list);
  };
  for (const NamedArray& array : named_arrays()) check(array.name, bool{given.*array.member});
  check("cameras", given.cameras.has_value());
  check("row", given.row.has_value());
  check("column", given.column.has_value());
  if (given.colors && is_bare_frame(node.geometry, node.annotation))
    refuse_shapeless("colors", node.name);
  if ((given.row || given.column) && !given.heights) {
    throw array_error(ErrorCode::invalid_argument, {"heights", node.name},
                      "is needed with a row or a column");
  }
  return any_own;
}

}  // namespace

void read_visual(AddNode& add, const Shape& shape, const NodeOptions& options) {
  if (options.color && is_bare_frame(add.geometry, add.annotation))
    refuse_shapeless("color", add.name);
  Layout layout{add.count};
  if (const Visual* visual = shape.visual.get()) {
    const std::array<std::pair<const char*, bool>, 7> unwanted{
        {{"count", options.count && *options.count != visual->items},
         {"xyz", bool{options.xyz}},
         {"wxyz", bool{options.wxyz}},
         {"xyzw", bool{options.xyzw}},
         {"scale", bool{options.scale}},
         {"color", visual->has_colors && options.color},
         {"scalars", visual->has_colors && options.scalars}}};
    for (const auto& [name, is_given] : unwanted) {
      if (!is_given) continue;
      throw array_error(ErrorCode::invalid_argument, {name, add.name},
                        "this shape's own arrays decide that; a parent can move it as a whole");
    }
    layout = {visual->items, visual->instances_an_item};
    add.count = visual->count();
    read_colors_and_worlds(options.color, "color", options.world, add.name, layout, add.instances);
    if (add.instances.colors.empty() && options.material.empty()) {
      add.instances.colors = visual->default_color;
    }
    add.instances = visual->placed(add.instances);
  }
  if (!options.scalars) return;
  UpdateNode scalars;
  read_scalars(options.scalars,
               {.name = add.name, .geometry = add.geometry, .annotation = add.annotation}, layout,
               scalars);
  add.instances.scalars = scalars.instances.scalars;
  add.vertex_scalars = scalars.vertex_scalars;
}

void Node::set(const NodeArrays& given) const {
  Session::Editor editor = session_->edit();
  const SceneNode& node = living(editor, name_, serial_);
  VisualPtr visual = editor.visuals().find(name_, serial_);
  const bool reshaped = check_arguments(given, node, visual.get()) && visual != nullptr;
  if (reshaped) visual = visual->with(given, name_);

  UpdateNode update{.name = name_};
  Layout layout{node.count};
  if (visual != nullptr) {
    layout = {visual->items, visual->instances_an_item};
    if (reshaped) update.count = visual->count();
    if (reshaped) update.teleport = visual->reused;
  } else {
    if (given.xyz) layout.items = row_count(given.xyz, 3);
    check_instances(layout.items, "xyz", name_);
    if (layout.items != node.count) update.count = layout.items;
    read_positions(given.xyz, {"xyz", name_}, update.instances);
    update.instances.xyzw = read_rotations(given.wxyz, given.xyzw, {"", name_, layout.items, true});
    update.instances.scales = read_scales(given.scales, {"scales", name_, layout.items, true});
  }
  read_colors_and_worlds(given.colors, "colors", given.world, name_, layout, update.instances);
  read_scalars(given.scalars, node, layout, update);
  if (given.vertices) {
    const std::size_t vertices = node.geometry.mesh->vertices.size() / 3;
    update.vertices = read_vectors(given.vertices, {"vertices", name_, vertices});
  }
  if (given.heights) read_heights(given, node, update);
  if (given.texts) update.texts = pack_texts(*given.texts);

  if (update.count) {
    Instances old = node.instances;
    // The visual gives these afresh.
    if (reshaped) old = {.colors = old.colors, .worlds = old.worlds, .scalars = old.scalars};
    carry_over(update, old);
    if (reshaped) update.instances = visual->placed(update.instances);
  }
  editor.apply(std::move(update));
  if (reshaped) editor.visuals().set(name_, serial_, std::move(visual));
}

void Node::set_scalars(const ArrayView& scalars) const {
  if (scalars) return set({.scalars = scalars});
  Session::Editor editor = session_->edit();
  living(editor, name_, serial_);
  editor.apply(UpdateNode{.name = name_, .drop_scalars = true});
}

std::vector<std::string_view> Node::array_names() const {
  const Session::Editor editor = session_->inspect();
  return arguments_of(living(editor, name_, serial_), editor.visuals().find(name_, serial_).get());
}

TexturePtr color_map(const ArrayView& colors) {
  const std::size_t count = row_count(colors, 3);
  if (count == 0 || (!colors.flat() && colors.columns() != 3 && colors.columns() != 4)) {
    throw Error(ErrorCode::invalid_argument, "colors", "expected one or more rows of RGB");
  }
  check_limit(count, kMaxImageSide, "colours", "colors");
  const Array<float> linear = read_radiance(colors, {.argument = "colors", .rows = count});
  if (const auto bad = std::ranges::find_if(linear, [](float x) { return !(x >= 0 && x <= 1); });
      bad != linear.end()) {
    throw Error(ErrorCode::out_of_range, "colors",
                fmt::format("floats run from 0 to 1, but one is {}", *bad));
  }
  return make_texture(
      {.width = static_cast<std::uint32_t>(count), .height = 1, .radiance = linear});
}

}  // namespace oriel::inline client
