#include "client_cpp/import/gltf/primitive.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "client_cpp/import/gltf/attributes.hpp"
#include "client_cpp/import/gltf/pose.hpp"
#include "protocol/buffer.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel::gltf {
namespace {

/// Flat normals need six times the vertices, and leave no edge that a level of detail could
/// collapse. Past this many triangles, facets are about a pixel wide and gain nothing from them.
constexpr std::size_t kMostFlatFaces = 250'000;

Array<float> flat_normals(const MeshData& mesh) {
  Buffer<float> normals(mesh.vertices.size());
  for (std::size_t corner = 0; corner < mesh.faces.size(); corner += 3) {
    const auto at = [&](std::size_t i) {
      return glm::dvec3(glm::make_vec3(&mesh.vertices[3 * std::size_t{mesh.faces[corner + i]}]));
    };
    const glm::dvec3 area = glm::cross(at(1) - at(0), at(2) - at(0));
    const glm::vec3 normal = glm::length(area) > 0 ? glm::normalize(area) : glm::dvec3(0, 0, 1);
    for (int i = 0; i < 9; ++i) normals[3 * corner + i] = normal[i % 3];
  }
  return std::move(normals).freeze();
}

/// glTF asks for colours to be clamped.
Array<float> read_colors(const Attributes& attributes) {
  const Array<float> colors = attributes.read("COLOR_0", 4, 3);
  Buffer<float> clamped(colors.size());
  std::transform(colors.begin(), colors.end(), clamped.data(),
                 [](float value) { return std::clamp(value, 0.0F, 1.0F); });
  return std::move(clamped).freeze();
}

void read_uv_sets(MeshData& mesh, const Attributes& attributes, const UvSets& sets,
                  ImportReport& report) {
  for (std::size_t set = 0; set < sets.size(); ++set) {
    // The first is kept even if no texture needs it, for one that the user may set later.
    if (set > 0 && !sets[set]) continue;
    const std::string name = fmt::format("TEXCOORD_{}", sets[set].value_or(0));
    (set == 0 ? mesh.uv : mesh.more_uv[set - 1]) = attributes.read(name, 2);
    if (sets[set] && !attributes.has(name)) {
      report.warnings.push_back(
          fmt::format("{} has no {}, which its material's textures use", attributes.place(), name));
    }
  }
}

/// Exporters write NaN for the directions at a degenerate triangle.
void drop_if_not_finite(Array<float>& directions, std::string_view name, const std::string& place,
                        ImportReport& report) {
  if (all_bounded(directions.span())) return;
  directions = {};
  report.warnings.push_back(
      fmt::format("{} has {} that are not finite, so all are generated", place, name));
}

void apply_pose(MeshData& mesh, const Attributes& attributes, const PrimitiveUse& use) {
  morph(mesh, attributes, use.weights);
  if (!use.joints.empty()) skin(mesh, attributes, use.joints);
}

MeshData read_triangles(Attributes& attributes, const Indices& corners, const PrimitiveUse& use,
                        ImportReport& report) {
  check_limit(corners.size() / 3, kMaxMeshFaces, "triangles", attributes.place().c_str());
  const bool has_normals = attributes.has("NORMAL");
  const bool flat = !has_normals && corners.size() / 3 <= kMostFlatFaces;
  MeshData mesh{.faces = flat ? in_order(corners.size()) : corners};
  attributes.select(flat ? corners : keep_used(mesh.faces, attributes.vertex_count()));

  mesh.vertices = attributes.read("POSITION", 3);
  mesh.normals = attributes.read("NORMAL", 3);
  if (has_normals) mesh.tangents = attributes.read("TANGENT", 4);
  mesh.colors = read_colors(attributes);
  read_uv_sets(mesh, attributes, use.uv_sets, report);
  drop_if_not_finite(mesh.normals, "normals", attributes.place(), report);
  drop_if_not_finite(mesh.tangents, "tangents", attributes.place(), report);
  apply_pose(mesh, attributes, use);

  if (flat) mesh.normals = flat_normals(mesh);
  if (!has_normals) {
    report.guessed.emplace_back(flat ? "flat normals, where a mesh has none"
                                     : "smooth normals with creases, where a large mesh has none");
  }
  return mesh;
}

}  // namespace

std::string primitive_place(std::size_t mesh, std::size_t primitive) {
  return place_of(place_of("meshes", mesh) + ".primitives", primitive);
}

PrimitiveData load_primitive(const Document& document, const Views& views,
                             const PrimitiveUse& use) {
  const tinygltf::Primitive& primitive = document.meshes[use.mesh].primitives[use.primitive];
  const std::string place = primitive_place(use.mesh, use.primitive);
  const std::size_t corners_each = corner_count(primitive.mode, place);
  PrimitiveData data{.lines = corners_each == 2};
  if (!primitive.attributes.contains("POSITION")) {
    data.report.warnings.push_back(place + " has no POSITION, and is left out");
    return data;
  }
  Attributes attributes(document, views, primitive, place);
  const Indices corners = attributes.corners();
  if (corners.empty()) {
    data.report.warnings.push_back(place + " is empty");
    return data;
  }

  MeshData mesh;
  if (corners_each == 3) {
    mesh = read_triangles(attributes, corners, use, data.report);
  } else {
    attributes.select(corners);
    mesh.vertices = attributes.read("POSITION", 3);
    apply_pose(mesh, attributes, use);
    data.positions = mesh.vertices;
    data.colors = read_colors(attributes);
  }
  try {
    if (corners_each == 3) data.mesh = make_mesh(std::move(mesh));
    check_bounded(data.positions.span(), 3, "vertices");
    check_colors(data.colors.span(), "colors");
  } catch (const Error& error) {
    throw under(place, error);
  }
  return data;
}

}  // namespace oriel::gltf
