#include <bit>

#include "protocol/checks.hpp"
#include "protocol/decode.hpp"
#include "protocol/limits.hpp"

namespace oriel {
namespace {

Instances read_instances(WireReader& r, const wire::Instances* m) {
  if (m == nullptr) return {};
  return {.xyz = r.lasting<float>(m->xyz(), "xyz"),
          .xyz64 = r.lasting<double>(m->xyz64(), "xyz64"),
          .xyzw = r.lasting<float>(m->xyzw(), "xyzw"),
          .scales = r.lasting<float>(m->scales(), "scales"),
          .colors = r.lasting<float>(m->colors(), "colors"),
          .worlds = r.lasting<std::int32_t>(m->worlds(), "worlds"),
          .scalars = r.lasting<float>(m->scalars(), "scalars")};
}

Edit read_change(WireReader& r, const wire::AddNode& m) {
  Geometry geometry{.kind = static_cast<ShapeKind>(m.shape()), .form = static_cast<Form>(m.form())};
  if (const auto* half = m.half_extents())
    geometry.half_extents = {half->x(), half->y(), half->z()};
  if (const auto* hash = m.mesh()) {
    geometry.mesh = std::make_shared<const MeshData>(MeshData{.hash = std::bit_cast<Hash>(*hash)});
  }
  return AddNode{.name = r.text(m.name()),
                 .parent = r.text(m.parent()),
                 .material = r.text(m.material()),
                 .geometry = std::move(geometry),
                 .layer = r.text(m.layer(), kDefaultLayer),
                 .label = m.label(),
                 .count = m.count(),
                 .first_id = m.first_id(),
                 .instances = read_instances(r, m.instances()),
                 .vertices = r.lasting<float>(m.vertices(), "vertices"),
                 .diverged = r.lasting<std::uint8_t>(m.diverged(), "diverged"),
                 .part_of_parent = m.part_of_parent(),
                 .camera = m.camera() != nullptr
                               ? std::make_shared<const Camera>(read_camera(r, m.camera()))
                               : nullptr,
                 .style = r.patch(style_fields(), m.style(), nullptr),
                 .annotation = static_cast<Annotation>(m.annotation()),
                 .texts = r.lasting<char>(m.texts(), "texts"),
                 .vertex_scalars = r.lasting<float>(m.vertex_scalars(), "vertex_scalars"),
                 .parent_instance = optional_of(m.parent_instance())};
}

Edit read_change(WireReader& r, const wire::UpdateNode& m) {
  UpdateNode update{.name = r.text(m.name()),
                    .instances = read_instances(r, m.instances()),
                    .vertices = r.lasting<float>(m.vertices(), "vertices"),
                    .teleport = r.lasting<std::uint8_t>(m.teleport(), "teleport"),
                    .diverged = r.lasting<std::uint8_t>(m.diverged(), "diverged"),
                    .label = optional_of(m.label()),
                    .style = r.patch(style_fields(), m.style(), m.unset()),
                    .texts = r.lasting<char>(m.texts(), "texts"),
                    .count = optional_of(m.count()),
                    .first_id = m.first_id(),
                    .vertex_scalars = r.lasting<float>(m.vertex_scalars(), "vertex_scalars"),
                    .drop_scalars = m.drop_scalars(),
                    .height_runs = r.lasting<std::uint32_t>(m.height_runs(), "height_runs"),
                    .heights = r.lasting<float>(m.heights(), "heights")};
  if (m.material() != nullptr) update.material = r.text(m.material());
  if (m.layer() != nullptr) update.layer = r.text(m.layer());
  return update;
}

Edit read_change(WireReader& r, const wire::SetMaterial& m) {
  return SetMaterial{r.text(m.name()), r.patch(material_fields(), m.values(), m.unset()), m.add()};
}

Edit read_change(WireReader& r, const wire::SetLight& m) {
  return SetLight{r.text(m.name()), r.patch(light_fields(), m.values(), m.unset()), m.add(),
                  r.text(m.parent())};
}

Edit read_change(WireReader& r, const wire::SetSettings& m) {
  return SetSettings{r.patch(settings_fields(), m.values(), m.unset())};
}

Edit read_change(WireReader& r, const wire::RemoveNode& m) { return RemoveNode{r.text(m.name())}; }

Edit read_change(WireReader& r, const wire::RemoveMaterial& m) {
  return RemoveMaterial{r.text(m.name())};
}

Edit read_change(WireReader& r, const wire::RemoveLight& m) {
  return RemoveLight{r.text(m.name())};
}

Resource read_resource(WireReader& r, const wire::Mesh& m) {
  return make_mesh({.vertices = r.lasting<float>(m.vertices(), "vertices"),
                    .faces = r.lasting<std::uint32_t>(m.faces(), "faces"),
                    .normals = r.lasting<float>(m.normals(), "normals"),
                    .uv = r.lasting<float>(m.uv(), "uv"),
                    .colors = r.lasting<float>(m.colors(), "colors"),
                    .tangents = r.lasting<float>(m.tangents(), "tangents"),
                    .more_uv = {r.lasting<float>(m.uv1(), "uv1"), r.lasting<float>(m.uv2(), "uv2"),
                                r.lasting<float>(m.uv3(), "uv3")},
                    .material_ids = r.lasting<std::uint32_t>(m.material_ids(), "material_ids")});
}

Resource read_resource(WireReader& r, const wire::Texture& m) {
  return make_texture({.width = m.width(),
                       .height = m.height(),
                       .rgba = r.lasting<std::uint8_t>(m.rgba(), "rgba"),
                       .radiance = r.lasting<float>(m.radiance(), "radiance")});
}

}  // namespace

Step read(WireReader& r, const wire::Step& m) {
  if (m.edits() != nullptr) check_limit(m.edits()->size(), kMaxEdits, "edits", "edits");
  const auto read_edit = [&](const wire::Edit* edit) {
    return read_union<Edit, wire::ChangeTraits, wire::UpdateNode, wire::AddNode, wire::RemoveNode,
                      wire::SetMaterial, wire::RemoveMaterial, wire::SetLight, wire::RemoveLight,
                      wire::SetSettings>(
        edit->change_type(), edit->change(), "edits.change",
        [&](const auto& change) { return read_change(r, change); });
  };
  return {.number = m.number(),
          .time = optional_of(m.time()),
          .cut = m.cut(),
          .replace = m.replace(),
          .merged = m.merged(),
          .edits = r.each(m.edits(), read_edit)};
}

Upload read(WireReader& r, const wire::Upload& m) {
  return {read_union<Resource, wire::ResourceTraits, wire::Mesh, wire::Texture>(
      m.resource_type(), m.resource(), "resource",
      [&](const auto& resource) { return read_resource(r, resource); })};
}

}  // namespace oriel
