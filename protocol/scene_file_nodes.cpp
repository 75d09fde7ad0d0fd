#include "protocol/scene_file_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "protocol/texts.hpp"

namespace oriel {
namespace {

template <class T>
T number_of(const Json& json) {
  const double number = json.number();
  if constexpr (std::is_integral_v<T>) {
    constexpr T kLow = std::numeric_limits<T>::min();
    constexpr T kHigh = std::numeric_limits<T>::max();
    if (number != std::trunc(number) || number < kLow || number > kHigh) {
      json.fail(fmt::format("expected a whole number from {} to {}", kLow, kHigh),
                ErrorCode::out_of_range);
    }
  }
  return static_cast<T>(number);
}

/// One row, or a list of rows, as flat numbers; none if `json` is null. With `alpha`, a row may
/// leave out its last number.
template <class T>
std::vector<T> rows_of(const Json* json, std::size_t width, std::optional<T> alpha = {}) {
  std::vector<T> numbers;
  if (json == nullptr) return numbers;
  const auto add_row = [&](const Json& row) {
    if (width == 1) return numbers.push_back(number_of<T>(row));
    const auto* items = row.get<Json::List>();
    const std::size_t size = items != nullptr ? items->size() : 0;
    if (size != width && !(alpha && size == width - 1)) {
      row.fail(fmt::format("expected a list of {}{} numbers", alpha ? "3 or " : "", width));
    }
    for (const Json& item : *items) numbers.push_back(number_of<T>(item));
    if (size != width) numbers.push_back(alpha.value_or(0));
  };
  const auto* list = json->get<Json::List>();
  if (list != nullptr && !list->empty() && (width == 1 || list->front().get<Json::List>())) {
    for (const Json& row : *list) add_row(row);
  } else {
    add_row(*json);
  }
  return numbers;
}

template <class T>
Array<T> array_of(const Json* json, std::size_t width, std::optional<T> alpha = {}) {
  return json != nullptr ? Array(rows_of<T>(json, width, alpha)) : Array<T>();
}

const Json& required(const Json& object, std::string_view key) {
  const Json* value = object.find(key);
  if (value == nullptr) object.fail(fmt::format("needs \"{}\"", key));
  return *value;
}

struct Shape {
  std::string_view name;
  ShapeKind kind;
  std::vector<std::string_view> keys;
  Annotation annotation = Annotation::none;
};

const Shape& shape_named(const Json& json) {
  static const std::vector<Shape> shapes{{"none", ShapeKind::none, {}},
                                         {"box", ShapeKind::box, {"size"}},
                                         {"sphere", ShapeKind::ellipsoid, {"radius"}},
                                         {"ellipsoid", ShapeKind::ellipsoid, {"radii"}},
                                         {"capsule", ShapeKind::capsule, {"radius", "length"}},
                                         {"cylinder", ShapeKind::cylinder, {"radius", "length"}},
                                         {"cone", ShapeKind::cone, {"radius", "length"}},
                                         {"plane", ShapeKind::plane, {"size"}},
                                         {"mesh", ShapeKind::mesh, {"mesh"}},
                                         {"labels", ShapeKind::none, {}, Annotation::labels},
                                         {"grid", ShapeKind::none, {}, Annotation::grid},
                                         {"decal", ShapeKind::none, {"size"}, Annotation::decal}};
  std::vector<std::string_view> names;
  for (const Shape& shape : shapes) {
    if (shape.name == json.string()) return shape;
    names.push_back(shape.name);
  }
  json.fail(in_quotes(json.string()) + " is not a shape" + suggestion(json.string(), names),
            ErrorCode::unknown_name);
}

/// `width` numbers, or one for them all.
std::vector<float> extents_of(const Json& json, std::size_t width) {
  if (json.get<double>() != nullptr) return std::vector(width, number_of<float>(json));
  std::vector<float> numbers = rows_of<float>(&json, width);
  if (numbers.size() != width) json.fail(fmt::format("expected {} numbers", width));
  return numbers;
}

std::array<float, 3> half_extents_of(const Shape& shape, const Json& node) {
  if (shape.kind == ShapeKind::none || shape.kind == ShapeKind::mesh) return {};
  const Json& first = required(node, shape.keys[0]);
  if (shape.keys[0] == "size") {
    const bool flat = shape.kind == ShapeKind::plane;
    const std::vector<float> size = extents_of(first, flat ? 2 : 3);
    return {size[0] / 2, size[1] / 2, flat ? 0 : size[2] / 2};
  }
  if (shape.keys[0] == "radii") {
    const std::vector<float> radii = extents_of(first, 3);
    return {radii[0], radii[1], radii[2]};
  }
  const auto radius = number_of<float>(first);
  if (shape.kind == ShapeKind::ellipsoid) return {radius, radius, radius};
  const float half_length = number_of<float>(required(node, "length")) / 2;
  return {radius, radius, half_length + (shape.kind == ShapeKind::capsule ? radius : 0)};
}

Instances instances_of(const Json& node) {
  Instances instances{.xyz64 = array_of<double>(node.find("xyz"), 3),
                      .xyzw = array_of<float>(node.find("xyzw"), 4),
                      .colors = array_of<float>(node.find("color"), 4, 1.0F),
                      .worlds = array_of<std::int32_t>(node.find("world"), 1)};
  if (const Json* wxyz = node.find("wxyz")) {
    if (!instances.xyzw.empty()) wxyz->fail("give either wxyz or xyzw");
    std::vector<float> numbers = rows_of<float>(wxyz, 4);
    for (auto row = numbers.begin(); row != numbers.end(); row += 4)
      std::rotate(row, row + 1, row + 4);
    instances.xyzw = Array(std::move(numbers));
  }
  if (const Json* scale = node.find("scale")) {
    instances.scales =
        Array(scale->get<double>() ? extents_of(*scale, 3) : rows_of<float>(scale, 3));
  }
  return instances;
}

std::uint32_t most_rows(const Instances& given) {
  return static_cast<std::uint32_t>(
      std::max({given.xyz64.size() / 3, given.xyzw.size() / 4, given.scales.size() / 3,
                given.colors.size() / 4, given.worlds.size(), std::size_t{1}}));
}

Array<std::uint8_t> mask_of(const Json* json) {
  if (json == nullptr) return {};
  if (json->get<bool>() != nullptr)
    return Array(std::vector<std::uint8_t>(1, json->boolean() ? 1 : 0));
  std::vector<std::uint8_t> mask;
  for (const Json& flag : json->list()) mask.push_back(flag.boolean() ? 1 : 0);
  return Array(std::move(mask));
}

Array<char> texts_of(const Json* json) {
  if (json == nullptr) return {};
  if (const auto* one = json->get<std::string>()) return pack_texts({one, 1});
  std::vector<std::string> texts;
  for (const Json& text : json->list()) texts.push_back(text.string());
  return pack_texts(texts);
}

/// The keys that adding and changing a node share, beside `others`.
UpdateNode changes_of(const std::string& name, const Json& node,
                      std::vector<std::string_view> others) {
  for (const char* key : {"xyz", "wxyz", "xyzw", "scale", "color", "world", "material", "layer",
                          "label", "vertices", "shape", "style", "texts"}) {
    others.emplace_back(key);
  }
  node.allow_only(others);
  UpdateNode update{.name = name,
                    .instances = instances_of(node),
                    .vertices = array_of<float>(node.find("vertices"), 3),
                    .teleport = mask_of(node.find("teleport")),
                    .texts = texts_of(node.find("texts"))};
  if (const Json* material = node.find("material")) update.material = material->string();
  if (const Json* layer = node.find("layer")) update.layer = layer->string();
  if (const Json* label = node.find("label")) update.label = number_of<std::uint32_t>(*label);
  return update;
}

std::shared_ptr<const Camera> camera_of(const Json& json) {
  json.allow_only({"eye", "target", "fov"});
  const auto point = [&](const char* key) {
    const Json& given = required(json, key);
    const std::vector<double> numbers = rows_of<double>(&given, 3);
    if (numbers.size() != 3) given.fail("expected 3 numbers");
    return Point{numbers[0], numbers[1], numbers[2]};
  };
  const Json* fov = json.find("fov");
  return std::make_shared<const Camera>(Camera::look_at(
      point("eye"), point("target"), fov != nullptr ? fov->number() : Framing().fov));
}

}  // namespace

MeshPtr mesh_from_json(const Json& json) {
  json.allow_only({"vertices", "faces", "normals", "uv", "colors", "tangents", "uv1", "uv2", "uv3",
                   "material_ids"});
  return make_mesh(
      {.vertices = array_of<float>(&required(json, "vertices"), 3),
       .faces = array_of<std::uint32_t>(&required(json, "faces"), 3),
       .normals = array_of<float>(json.find("normals"), 3),
       .uv = array_of<float>(json.find("uv"), 2),
       .colors = array_of<float>(json.find("colors"), 4, 1.0F),
       .tangents = array_of<float>(json.find("tangents"), 4),
       .more_uv = {array_of<float>(json.find("uv1"), 2), array_of<float>(json.find("uv2"), 2),
                   array_of<float>(json.find("uv3"), 2)},
       .material_ids = array_of<std::uint32_t>(json.find("material_ids"), 1)});
}

TexturePtr texture_from_json(const Json& json) {
  json.allow_only({"width", "height", "pixels", "radiance"});
  const Json* radiance = json.find("radiance");
  const Json* pixels = radiance != nullptr ? json.find("pixels") : &required(json, "pixels");
  return make_texture({.width = number_of<std::uint32_t>(required(json, "width")),
                       .height = number_of<std::uint32_t>(required(json, "height")),
                       .rgba = array_of<std::uint8_t>(pixels, 4, 255),
                       .radiance = array_of<float>(radiance, 3)});
}

Edit node_from_json(const std::string& name, const Json& json, const SceneEditor& scene,
                    const std::map<std::string, MeshPtr>& meshes) {
  const Json* shape_name = json.find("shape");
  if (shape_name == nullptr) {
    if (scene.find_node(name) != nullptr) return changes_of(name, json, {"teleport"});
    json.fail(
        fmt::format("there is no node {} to change; a new one needs \"shape\"", in_quotes(name)),
        ErrorCode::unknown_name);
  }

  const Shape& shape = shape_named(*shape_name);
  std::vector<std::string_view> keys = shape.keys;
  keys.insert(keys.end(), {"parent", "count", "part_of_parent", "camera"});
  UpdateNode given = changes_of(name, json, keys);
  const bool is_decal = shape.annotation == Annotation::decal;
  const bool debugs = shape.annotation != Annotation::none && !is_decal;
  AddNode add{.name = name,
              .material = given.material.value_or(""),
              .geometry = {shape.kind, half_extents_of(shape, json)},
              .layer = given.layer.value_or(std::string(debugs ? kDebugLayer : kDefaultLayer)),
              .label = given.label.value_or(0),
              .count = most_rows(given.instances),
              .instances = std::move(given.instances),
              .vertices = std::move(given.vertices),
              .annotation = shape.annotation,
              .texts = std::move(given.texts)};
  if (const Json* size = json.find("size"); size != nullptr && is_decal) {
    const std::vector<float> extents = extents_of(*size, 3);
    add.style["decal_size"] = {extents[0], extents[1], extents[2]};
  }
  if (shape.kind == ShapeKind::mesh) {
    const Json& mesh = required(json, "mesh");
    add.geometry.mesh =
        mesh.get<std::string>() ? find_named(meshes, mesh, "mesh") : mesh_from_json(mesh);
  }
  if (const Json* parent = json.find("parent")) {
    add.parent = parent->string();
    const SceneNode* above = scene.find_node(add.parent);
    if (above != nullptr && add.count == 1) add.count = above->count;
  }
  if (const Json* part = json.find("part_of_parent")) add.part_of_parent = part->boolean();
  if (const Json* camera = json.find("camera")) add.camera = camera_of(*camera);
  if (const Json* count = json.find("count")) add.count = number_of<std::uint32_t>(*count);
  return add;
}

}  // namespace oriel
