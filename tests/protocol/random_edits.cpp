#include "tests/protocol/random_edits.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "protocol/texts.hpp"
#include "protocol/weather_changes.hpp"

namespace oriel::test {

template <class T>
Array<T> RandomEdits::rows(std::size_t width, std::uint32_t count, int low) const {
  if (!one_in(3)) return {};
  std::vector<T> numbers(width * (one_in(3) ? 1 : count) + (one_in(100) ? 1 : 0));
  for (T& number : numbers) number = static_cast<T>(low + below(2));
  if (!numbers.empty() && one_in(100)) numbers.back() = static_cast<T>(-2);
  return Array(std::move(numbers));
}

TexturePtr RandomEdits::texture(const Field& field) const {
  const std::uint32_t height = field.path.ends_with(".lut") ? 2 : 1;
  TextureData texture{.width = height * height, .height = height};
  const std::size_t pixels = std::size_t{texture.width} * height;
  if (field.radiance) {
    texture.radiance = Array(std::vector(3 * pixels, static_cast<float>(below(2))));
  } else {
    texture.rgba = Array(std::vector(4 * pixels, static_cast<std::uint8_t>(below(3))));
  }
  return make_texture(std::move(texture));
}

Value RandomEdits::value(const Field& field) const {
  const auto number = [&] {
    constexpr std::array kNumbers{1.0, 0.0, 0.25, std::numbers::pi / 10, -1e30, 1e30};
    const double chosen = std::clamp(kNumbers.at(below(kNumbers.size())), field.min, field.max);
    return field.type == FieldType::integer ? std::ceil(chosen) : chosen;
  };
  switch (field.type) {
    case FieldType::boolean:
      return one_in(2);
    case FieldType::integer:
    case FieldType::real:
      return number();
    case FieldType::choice:
      return std::string(field.choices[below(static_cast<int>(field.choices.size()))]);
    case FieldType::texture:
      return texture(field);
    case FieldType::text:
    case FieldType::names:
      return field.path == kWeatherChangesPath ? "storm at 1 over 2, clear at 4" : name();
    default:
      Value::Numbers numbers(component_count(field.type));
      std::ranges::generate(numbers, number);
      return numbers;
  }
}

Patch RandomEdits::patch(const FieldTable& table) const {
  Patch patch;
  for (int left = below(4); left > 0; --left) {
    const Field& field = table.fields[below(static_cast<int>(table.fields.size()))];
    std::string path(field.path);
    if (field.type == FieldType::names) path += "." + name();
    patch[path] = one_in(8) ? Value() : one_in(50) ? Value(-1e40) : value(field);
  }
  if (one_in(100)) patch["unheard_of"] = 1;
  return patch;
}

Patch RandomEdits::patch(const FieldTable& table, std::initializer_list<const char*> usual) const {
  Patch all = one_in(2) ? patch(table) : Patch();
  for (const char* path : usual) {
    if (one_in(4)) all[path] = one_in(3) ? Value() : value(table.at(path));
  }
  return all;
}

Patch RandomEdits::style() const {
  if (!one_in(3)) return {};
  Patch fields = patch(style_fields(), {"opacity", "visible", "legend_title", "color_map_image"});
  for (const char* path : {"material", "remap.a", "remap.b c.d"}) {
    if (one_in(6)) fields[path] = one_in(3) ? Value() : Value(name());
  }
  if (one_in(6)) fields["remap"] = {};
  return fields;
}

Camera RandomEdits::camera() const {
  Camera camera = one_in(3) ? Camera::orthographic({0, 0, 4}, {}, 2, {4, 2})
                            : Camera::look_at({1, 2, 3.0 + below(2)}, {}, 45, {4, 2});
  if (camera.projection == Projection::pinhole && one_in(2)) {
    camera.distortion[0] = 0.01;
    if (one_in(2)) camera.projection = Projection::fisheye;
  }
  if (one_in(3)) camera.far = 50;
  camera.world = below(2);
  return camera;
}

Geometry RandomEdits::geometry() const {
  if (one_in(3)) {
    const auto size = static_cast<float>(1 + below(2));
    MeshData mesh{.vertices = Array<float>({0, 0, 0, size, 0, 0, 0, size, 0}),
                  .faces = Array<std::uint32_t>({0, 1, 2})};
    if (one_in(3)) {
      mesh.normals = mesh.vertices;
      mesh.uv = mesh.more_uv.at(below(3)) = mesh.vertices.slice(0, 6);
      mesh.colors = mesh.tangents = Array(std::vector<float>(12, 1));
      mesh.material_ids = mesh.faces;
    }
    return {ShapeKind::mesh, {}, make_mesh(mesh), one_in(2) ? Form::height_map : Form::plain};
  }
  static const std::vector<std::pair<ShapeKind, Form>> shapes{
      {ShapeKind::box, Form::plain},        {ShapeKind::ellipsoid, Form::plain},
      {ShapeKind::ellipsoid, Form::points}, {ShapeKind::capsule, Form::plain},
      {ShapeKind::cylinder, Form::plain},   {ShapeKind::cylinder, Form::lines},
      {ShapeKind::cone, Form::plain},       {ShapeKind::cone, Form::arrows},
      {ShapeKind::cone, Form::contacts},    {ShapeKind::plane, Form::plain}};
  const auto [kind, form] = shapes[below(static_cast<int>(shapes.size()))];
  return {kind, {0.5, 0.5, kind == ShapeKind::plane || one_in(50) ? 0.0F : 1.0F}, nullptr, form};
}

Instances RandomEdits::instances(std::uint32_t count) const {
  Instances instances{.xyz = rows<float>(3, count),
                      .xyzw = rows<float>(4, count, 1),
                      .scales = rows<float>(3, count),
                      .colors = rows<float>(4, count),
                      .worlds = rows<std::int32_t>(1, count, -1),
                      .scalars = rows<float>(1, count)};
  if (instances.xyz.empty()) instances.xyz64 = rows<double>(3, count);
  return instances;
}

Array<char> RandomEdits::texts(std::uint32_t count) const {
  return pack_texts(std::vector(one_in(2) ? 1 : count, name()));
}

AddNode RandomEdits::addition(const std::string& node) const {
  AddNode add{.name = node, .count = one_in(6) ? 0U : one_in(2) ? 3U : 1U};
  if (one_in(2)) add.parent = node_name();
  if (one_in(3)) add.material = name();
  if (!add.parent.empty() && one_in(3)) add.parent_instance = below(3);
  add.part_of_parent = !add.parent.empty() && one_in(2);
  add.instances = instances(add.count);
  add.style = style();
  if (one_in(4)) {
    add.layer = name();
    add.label = below(3);
    add.first_id = below(8);
    add.diverged = rows<std::uint8_t>(1, add.count);
  }
  if (one_in(8)) add.camera = std::make_shared<const Camera>(camera());
  if (one_in(4)) {
    add.annotation = static_cast<Annotation>(below(4));
    if (add.annotation == Annotation::labels) add.texts = texts(add.count);
    return add;
  }
  add.geometry = geometry();
  if (add.geometry.mesh) {
    add.vertices = rows<float>(9, 1);
    add.vertex_scalars = rows<float>(3, 1);
  }
  return add;
}

UpdateNode RandomEdits::update(const SceneNode& node) const {
  const bool replaces = one_in(2);
  const std::uint32_t count = replaces ? below(5) : node.count;
  UpdateNode update{.name = node.name,
                    .instances = instances(count),
                    .teleport = rows<std::uint8_t>(1, count),
                    .diverged = rows<std::uint8_t>(1, count),
                    .drop_scalars = one_in(6)};
  if (replaces) update.count = count;
  // From so few that nodes take over each other's.
  if (replaces && one_in(2)) update.first_id = 1 + below(8);
  if (node.geometry.mesh) {
    update.vertices = rows<float>(9, 1);
    update.vertex_scalars = rows<float>(3, 1);
    update.heights = rows<float>(1, 1);
    if (!update.heights.empty()) {
      update.height_runs = Array(std::vector{static_cast<std::uint32_t>(below(4)), 1U});
    }
  }
  if (one_in(3)) update.material = one_in(3) ? "" : name();
  if (one_in(4)) update.layer = name();
  if (one_in(4)) update.label = below(3);
  update.style = style();
  if (node.annotation == Annotation::labels && one_in(2)) update.texts = texts(count);
  return update;
}

Edit RandomEdits::edit(const std::string& node, const SceneNode* existing) const {
  switch (below(13)) {
    case 0:
      return RemoveNode{node};
    case 1:
      return RemoveMaterial{name()};
    case 2:
      return RemoveLight{name()};
    case 3:
    case 4:
      return SetLight{name(), patch(light_fields(), {"intensity", "range"}), one_in(2),
                      one_in(2) ? node : ""};
    case 5:
      return SetSettings{patch(settings_fields(), {"sun.intensity", "tone.exposure",
                                                   "weather.preset", kWeatherChangesPath})};
    case 6:
    case 7: {
      const char* image = one_in(2) ? "base_color_texture" : "base_color_texture.image";
      return SetMaterial{name(), patch(material_fields(), {"metallic", "roughness", image}),
                         one_in(2)};
    }
    default:
      if (existing == nullptr || one_in(30)) return addition(node);
      return update(*existing);
  }
}

}  // namespace oriel::test
