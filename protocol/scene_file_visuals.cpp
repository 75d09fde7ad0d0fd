#include "protocol/scene_file_visuals.hpp"

#include <algorithm>

#include "protocol/glyphs.hpp"
#include "protocol/height_grid.hpp"
#include "protocol/scene_file_numbers.hpp"

namespace oriel::scene_file {
namespace {

/// A radius or a width for each of so many rows, or one for all.
std::vector<float> lengths_of(const Json* json, float usual, std::size_t rows) {
  if (json == nullptr) return {usual};
  std::vector<float> lengths = rows_of<float>(json, 1);
  if (lengths.size() != 1 && lengths.size() != rows) {
    json->fail(fmt::format("expected one number, or {}", rows));
  }
  if (!std::ranges::all_of(lengths, [](float x) { return x >= 0 && x <= kMaxCoordinate; })) {
    json->fail(fmt::format("must be from 0 to {} m", kMaxCoordinate), ErrorCode::out_of_range);
  }
  return lengths;
}

void read_point_set(const Json& node, AddNode& add) {
  required(node, "xyz");
  const std::vector<float> radii =
      lengths_of(node.find("radius"), kDefaultPointRadius, add.instances.xyz64.size() / 3);
  const bool alike = radii.size() == 1 && radii[0] > 0;
  const float unit = alike ? radii[0] : 1;
  add.geometry = {
      .kind = ShapeKind::ellipsoid, .half_extents = {unit, unit, unit}, .form = Form::points};
  if (alike) return;
  std::vector<float> scales;
  for (const float radius : radii) scales.insert(scales.end(), 3, radius);
  add.instances.scales = Array(std::move(scales));
}

void read_glyph_set(Form form, std::span<const std::string_view> keys, const Json& node,
                    AddNode& add) {
  const Array<double> firsts = array_of<double>(&required(node, keys[0]), 3);
  const Array<double> seconds = array_of<double>(&required(node, keys[1]), 3);
  if (firsts.size() != seconds.size() && std::min(firsts.size(), seconds.size()) != 3) {
    required(node, keys[1])
        .fail(fmt::format("has {} rows, but \"{}\" has {}", seconds.size() / 3, keys[0],
                          firsts.size() / 3));
  }
  const std::size_t rows = std::max(firsts.size(), seconds.size()) / 3;
  const std::vector<float> widths = lengths_of(node.find("width"), default_glyph_width(form), rows);
  Glyphs glyphs(rows);
  for (std::size_t i = 0; i < rows; ++i) {
    const auto write = form == Form::lines ? &Glyphs::line : &Glyphs::arrow;
    (glyphs.*write)(i, point_at(firsts, i), point_at(seconds, i), widths[i % widths.size()]);
  }
  const Instances placed = std::move(glyphs).finish();
  add.geometry = glyph_geometry(form);
  add.instances.xyz64 = placed.xyz64;
  add.instances.xyzw = placed.xyzw;
  add.instances.scales = placed.scales;
  if (add.instances.colors.empty() && add.material.empty()) {
    add.instances.colors = default_glyph_color(form);
  }
  if (node.find("layer") == nullptr) add.layer = kDebugLayer;
  const Json* style = node.find("style");
  if (style == nullptr || style->find("shadows") == nullptr) add.style["shadows"] = "off";
}

Geometry height_map_of(const Json& node) {
  const Json& heights = required(node, "heights");
  const Json::List& rows = heights.list();
  const HeightGrid grid{rows.size(), rows.empty() ? 0 : rows.front().list().size()};
  grid.check();
  const std::vector<float> z = rows_of<float>(&heights, grid.columns);
  if (!std::ranges::all_of(z, is_height)) {
    heights.fail(fmt::format("must be within {} m of 0", kMaxCoordinate), ErrorCode::out_of_range);
  }
  const Json& given = required(node, "size");
  const std::vector<float> size = extents_of(given, 2);
  if (!std::ranges::all_of(size, [](float x) { return x > 0 && x <= kMaxCoordinate; })) {
    given.fail(fmt::format("must be above 0 and at most {} m", kMaxCoordinate),
               ErrorCode::out_of_range);
  }
  return height_map_geometry(grid, z, size[0] / 2, size[1] / 2);
}

}  // namespace

void read_visual(Form form, std::span<const std::string_view> keys, const Json& node,
                 AddNode& add) {
  check_visual_keys(form, node);
  if (form == Form::height_map) {
    add.geometry = height_map_of(node);
  } else if (form == Form::points) {
    read_point_set(node, add);
  } else {
    read_glyph_set(form, keys, node, add);
  }
}

void check_visual_keys(Form form, const Json& node) {
  if (form == Form::plain || form == Form::height_map) return;
  for (const std::string_view key : {"xyz", "wxyz", "xyzw", "scale", "count"}) {
    const Json* given = node.find(key);
    if (given == nullptr || (key == "xyz" && form == Form::points)) continue;
    given->fail("this shape's own arrays decide that; a parent can move it as a whole");
  }
}

}  // namespace oriel::scene_file
