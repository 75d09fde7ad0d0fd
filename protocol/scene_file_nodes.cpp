#include "protocol/scene_file_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/scene_file_numbers.hpp"
#include "protocol/scene_file_visuals.hpp"
#include "protocol/texts.hpp"

namespace oriel::scene_file {
namespace {

struct Shape {
  std::string_view name;
  ShapeKind kind;
  std::vector<std::string_view> keys;
  Annotation annotation = Annotation::none;
  /// With any other, it is made from arrays, which decide its kind.
  Form form = Form::plain;
};

Shape visual(std::string_view name, Form form, std::vector<std::string_view> keys) {
  return {.name = name, .kind = ShapeKind::none, .keys = std::move(keys), .form = form};
}

const Shape& shape_named(const Json& json) {
  static const std::vector<Shape> shapes{
      {"none", ShapeKind::none, {}},
      {"box", ShapeKind::box, {"size"}},
      {"sphere", ShapeKind::ellipsoid, {"radius"}},
      {"ellipsoid", ShapeKind::ellipsoid, {"radii"}},
      {"capsule", ShapeKind::capsule, {"radius", "length"}},
      {"cylinder", ShapeKind::cylinder, {"radius", "length"}},
      {"cone", ShapeKind::cone, {"radius", "length"}},
      {"plane", ShapeKind::plane, {"size"}},
      {"mesh", ShapeKind::mesh, {"mesh"}},
      visual("points", Form::points, {"radius"}),
      visual("lines", Form::lines, {"starts", "ends", "width"}),
      visual("arrows", Form::arrows, {"origins", "vectors", "width"}),
      visual("height_map", Form::height_map, {"heights", "size"}),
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
                      .worlds = array_of<std::int32_t>(node.find("world"), 1),
                      .scalars = array_of<float>(node.find("scalars"), 1)};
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
  return static_cast<std::uint32_t>(std::max(
      {given.xyz64.size() / 3, given.xyzw.size() / 4, given.scales.size() / 3,
       given.colors.size() / 4, given.worlds.size(), given.scalars.size(), std::size_t{1}}));
}

/// A mesh's scalars are its vertices' if there is one for each, as in the clients.
void give_scalars_to_vertices(const Geometry& geometry, Instances& instances,
                              Array<float>& vertex_scalars) {
  if (geometry.mesh && 3 * instances.scalars.size() == geometry.mesh->vertices.size()) {
    vertex_scalars = std::exchange(instances.scalars, {});
  }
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
                          "label", "vertices", "shape", "style", "texts", "scalars"}) {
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
    if (const SceneNode* node = scene.find_node(name)) {
      check_visual_keys(node->geometry.form, json);
      UpdateNode update = changes_of(name, json, {"teleport"});
      give_scalars_to_vertices(node->geometry, update.instances, update.vertex_scalars);
      return update;
    }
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
  if (shape.form != Form::plain) read_visual(shape.form, shape.keys, json, add);
  give_scalars_to_vertices(add.geometry, add.instances, add.vertex_scalars);
  const bool counts_itself = shape.form != Form::plain && shape.form != Form::height_map;
  add.count = most_rows(counts_itself ? Instances{.xyz64 = add.instances.xyz64} : add.instances);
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

}  // namespace oriel::scene_file
