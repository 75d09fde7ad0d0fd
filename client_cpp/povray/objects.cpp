#include "client_cpp/povray/objects.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "client_cpp/povray/meshes.hpp"
#include "client_cpp/povray/textures.hpp"
#include "protocol/color_map.hpp"
#include "protocol/style.hpp"
#include "protocol/text.hpp"
#include "schemas/material.hpp"

namespace oriel::povray {
namespace {

/// Each fills the cube from -1 to 1. `Reach` is half the length over the radius. The arrow is that
/// of shaders/geometry/glyphs.glsl.
constexpr std::string_view kShapes = R"(
#declare Clear = texture { pigment { rgbt 1 } finish { ambient 0 diffuse 0 } }
#declare Box = box { -1, 1 }
#declare Ellipsoid = sphere { 0, 1 }
#declare Cylinder = cylinder { -z, z, 1 }
#declare Cone = cone { -z, 1, z, 0 }
#declare Plane = mesh { triangle { -x - y, x + y, x - y } triangle { -x - y, y - x, x + y } }
#macro Capsule(Reach)
  #if (Reach > 1.00001)
    merge {
      cylinder { (1 - Reach) * z, (Reach - 1) * z, 1 }
      sphere { (1 - Reach) * z, 1 }
      sphere { (Reach - 1) * z, 1 }
  #else
    sphere { 0, 1
  #end
  scale <1, 1, 1 / Reach> }
#end
#macro Arrow(Reach, Ball)
  #local Tail = Ball - Reach;
  #local Size = max(min(1, (Reach - Tail) / 5.6), 1e-6);
  #local Neck = Reach - 2.8 * Size;
  merge {
    cone { Neck * z, Size, Reach * z, 0 }
    cylinder { Tail * z, (Neck + Size / 100) * z, 0.4 * Size }
    #if (Ball) sphere { Tail * z, 1 } #end
    scale <1, 1, 1 / Reach>
  }
#end)";

constexpr auto kConvertedStyles = std::to_array<std::string_view>(
    {"visible", "material", "remap", "opacity", "ghost", "shadows", "true_size", "color_map",
     "color_map_image", "scalar_range", "nan_color"});
constexpr float kGhostOpacity = 0.2F;

/// `axes` take the cube to the world.
std::string shape_of(const Geometry& geometry, const glm::dmat3& axes) {
  const double reach = glm::length(axes[2]) / glm::length(axes[0]);
  if (geometry.form == Form::lines) return fmt::format("Capsule({:.7g})", reach);
  if (geometry.form == Form::arrows || geometry.form == Form::contacts) {
    return fmt::format("Arrow({:.7g}, {:d})", reach, geometry.form == Form::contacts);
  }
  if (geometry.kind == ShapeKind::capsule) {
    return fmt::format("Capsule({:.7g})", geometry.half_extents[2] / geometry.half_extents[0]);
  }
  constexpr std::array kNames{"", "Box", "Ellipsoid", "", "Cylinder", "Cone", "Plane"};
  return kNames.at(static_cast<std::size_t>(geometry.kind));
}

class ObjectWriter {
 public:
  ObjectWriter(Script& script, const SceneVersion& version)
      : script_(script), version_(version), surfaces_(script, version) {}

  void write(const SceneNode& node, std::uint32_t world) {
    const Style& style = style_of(node);
    const Geometry& geometry = node.geometry;
    const Slot material = drawn_material(version_, node);
    const Surface& surface = surfaces_.get(material, geometry.kind);
    script_.comment("node " + node.name);
    if (node.own_style) {
      script_.warn_of_others("node " + in_quotes(node.name), *node.own_style, kConvertedStyles);
    }
    std::string modifiers = surface.modifiers;
    if (style.shadows == ShadowMode::off || style.ghost) modifiers += " no_shadow";
    if (style.shadows == ShadowMode::only) modifiers += " no_image no_reflection";
    glm::dmat3 cube(1);
    for (int axis = 0; axis < 3; ++axis) {
      if (!geometry.mesh && geometry.half_extents[axis] > 0)
        cube[axis] *= geometry.half_extents[axis];
    }

    const ScalarColors scalars(node);
    std::optional<glm::vec4> last_tint;
    std::string mesh;
    for (std::uint32_t i = 0; i < node.count; ++i) {
      const std::int32_t own_world = world_of(version_, node, i);
      const Transform pose = script_.placed(world_transform(version_, node, i) * Transform{cube});
      const bool in_world = own_world == kEveryWorld || own_world == static_cast<int>(world);
      if (!in_world || !std::isnormal(glm::determinant(pose.linear))) continue;
      const glm::vec4 tint = tint_of(node, i, scalars);
      if (std::exchange(last_tint, tint) != tint) {
        script_.line("#declare Paint = {}", surface.texture(tint, opacity_of(style)));
        if (geometry.mesh) mesh = mesh_of(node, surface, tint);
      }
      script_.line("object {{ {} texture {{ Paint }} {} {} }}",
                   geometry.mesh ? mesh : shape_of(geometry, pose.linear), matrix(pose), modifiers);
    }
  }

 private:
  static float opacity_of(const Style& style) {
    return style.opacity * (style.ghost ? kGhostOpacity : 1);
  }

  /// Scalars replace a colour, where other colours multiply it.
  glm::vec3 in_place_of_base(const SceneNode& node, const glm::vec3& color) const {
    const SceneMaterial* material = version_.materials.get(drawn_material(version_, node));
    return material == nullptr ? color
                               : color / glm::max(glm::vec3(material->values->base_color), 1e-6F);
  }

  glm::vec4 tint_of(const SceneNode& node, std::uint32_t index, const ScalarColors& scalars) const {
    const Instances& instances = node.instances;
    const bool plain = drawn_material(version_, node) == kNoSlot &&
                       (!node.geometry.mesh || node.geometry.mesh->colors.empty());
    glm::vec4 tint = plain ? kPlainColor : glm::vec4(1);
    if (!instances.colors.empty()) tint = glm::make_vec4(instance_row<4>(instances.colors, index));
    if (instances.scalars.empty()) return tint;
    return {in_place_of_base(node, scalars.color(*instance_row<1>(instances.scalars, index))),
            tint.a};
  }

  /// The surfaces that a style gives to material ids.
  std::map<std::uint32_t, const Surface*> remapped(const SceneNode& node) {
    std::map<std::uint32_t, const Surface*> by_id;
    if (!node.style || node.style->material != kNoSlot) return by_id;
    const Array<std::uint32_t>& ids = node.geometry.mesh->material_ids;
    for (const std::uint32_t id : std::set(ids.begin(), ids.end())) {
      const auto found = node.style->remap.find(std::to_string(id));
      if (found != node.style->remap.end())
        by_id[id] = &surfaces_.get(found->second, ShapeKind::mesh);
    }
    return by_id;
  }

  std::string mesh_of(const SceneNode& node, const Surface& surface, const glm::vec4& tint) {
    const MeshData& mesh = *node.geometry.mesh;
    const auto by_id = remapped(node);
    const bool has_scalars = has_vertex_scalars(node);
    const bool uniform = by_id.empty() && !has_scalars && mesh.colors.empty();
    std::optional<int> uv_set = surface.uv_set;
    for (const auto& entry : by_id) uv_set = uv_set ? uv_set : entry.second->uv_set;
    const float opacity = opacity_of(style_of(node));
    // Textures at the corners are part of the mesh, which then serves only one look.
    std::string& name =
        meshes_[{mesh.hash, node.vertices.data(), uv_set,
                 uniform ? "" : fmt::format("{} {}", node.serial, surface.texture(tint, opacity))}];
    if (!name.empty()) return name;

    const ScalarColors scalars(node);
    const CornerTexture at_corner = [&](std::size_t face, std::uint32_t vertex) {
      glm::vec4 color = tint;
      if (!mesh.colors.empty()) color *= glm::make_vec4(&mesh.colors[4 * std::size_t{vertex}]);
      if (has_scalars) {
        const float scalar = node.vertex_scalars.empty()
                                 ? vertices_of(node)[3 * std::size_t{vertex} + 2]
                                 : node.vertex_scalars[vertex];
        color = {in_place_of_base(node, scalars.color(scalar)), color.a};
      }
      const auto own =
          by_id.empty() ? by_id.end() : by_id.find(mesh.material_ids[mesh.faces[3 * face]]);
      return (own == by_id.end() ? surface : *own->second).texture(color, opacity);
    };
    return name = declare_mesh(script_, node, uv_set, uniform ? nullptr : at_corner);
  }

  Script& script_;
  const SceneVersion& version_;
  Surfaces surfaces_;
  std::map<std::tuple<Hash, const float*, std::optional<int>, std::string>, std::string> meshes_;
};

}  // namespace

void write_objects(Script& script, const SceneVersion& version,
                   const std::vector<const SceneNode*>& nodes, std::uint32_t world) {
  script.line("{}", kShapes);
  ObjectWriter writer(script, version);
  for (const SceneNode* node : nodes) writer.write(*node, world);
}

}  // namespace oriel::povray
