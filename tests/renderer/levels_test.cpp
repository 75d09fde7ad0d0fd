// Levels of detail for meshes with patterns, seams and creases.
#include <map>
#include <numbers>

#include "protocol/mesh_points.hpp"
#include "renderer/geometry/prepared_mesh.hpp"
#include "tests/renderer/support.hpp"

namespace oriel::test {
namespace {

/// Each face has its own vertices and normal, as in an STL file.
MeshData faceted(const MeshData& smooth) {
  std::vector<float> vertices;
  std::vector<float> normals;
  std::vector<std::uint32_t> faces;
  for (std::size_t corner = 0; corner < smooth.faces.size(); ++corner) {
    const auto at = [&](std::size_t i) { return vec3_at(smooth.vertices.span(), smooth.faces[i]); };
    const std::size_t first = corner - corner % 3;
    const glm::vec3 normal = glm::cross(at(first + 1) - at(first), at(first + 2) - at(first));
    vertices.insert(vertices.end(), {at(corner).x, at(corner).y, at(corner).z});
    normals.insert(normals.end(), {normal.x, normal.y, normal.z});
    faces.push_back(corner);
  }
  return {.vertices = floats(vertices), .faces = Array(faces), .normals = floats(normals)};
}

std::span<const std::uint32_t> corners_of(const PreparedMesh& mesh, const glsl::Lods& lods,
                                          std::size_t level) {
  return std::span(mesh.faces)
      .subspan(std::size_t{3} * lods.first_face[level], std::size_t{3} * lods.face_count[level]);
}

}  // namespace

TEST_CASE("a faceted mesh gets much simpler, and is closed with its pieces at any levels") {
  const PreparedMesh mesh = prepare_rigid(faceted(torus(1, 0.4, 260, 70)), {});
  REQUIRE(mesh.outline.pieces.size() > 1);
  for (unsigned use = 0; use < glsl::kLodUses; ++use) {
    std::map<std::array<float, 6>, int> runs;
    for (std::size_t turn = 0; const glsl::Piece& piece : mesh.outline.pieces) {
      const glsl::Lods& lods = piece.lods[use];
      CHECK(8 * lods.face_count[lods.count - 1] < lods.face_count[0]);
      const auto corners = corners_of(mesh, lods, turn++ % lods.count);
      for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::vec3 a = mesh.vertices[corners[i]].position;
        const glm::vec3 b = mesh.vertices[corners[i % 3 == 2 ? i - 2 : i + 1]].position;
        ++runs[{a.x, a.y, a.z, b.x, b.y, b.z}];
        --runs[{b.x, b.y, b.z, a.x, a.y, a.z}];
      }
    }
    CHECK(std::ranges::all_of(runs, [](const auto& edge) { return edge.second == 0; }));
  }
}

TEST_CASE("a pattern stays within a level's error of its place, also at a seam") {
  const PreparedMesh mesh = prepare_rigid(torus(1, 0.4, 160, 60), {});
  const glsl::Lods& lods = mesh.outline.pieces.at(0).lods[glsl::kPatternedLods];
  REQUIRE(lods.count > 3);
  for (std::size_t level = 1; level < lods.count; ++level) {
    const auto corners = corners_of(mesh, lods, level);
    float slide = 0;
    float widest = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const glsl::Vertex& vertex = mesh.vertices[corners[i]];
      const glm::vec2 turn = 2 * std::numbers::pi_v<float> * vertex.uv;
      const float radius = 1 + 0.4F * std::cos(turn.x);
      const glm::vec3 place(radius * std::cos(turn.y), radius * std::sin(turn.y),
                            0.4F * std::sin(turn.x));
      slide = std::max(slide, glm::distance(place, vertex.position));
      widest = std::max(widest, largest({vertex.uv - mesh.vertices[corners[i - i % 3]].uv, 0}));
    }
    const float error = lods.error[level] * mesh.outline.spheres[0].radius;
    CHECK(slide <= error + 1e-5);
    // A face with corners from both sides of the seam would span the whole texture.
    if (error < 0.2) CHECK(widest < 0.5);
  }
}

TEST_CASE("a textured mesh is drawn simpler, with its pattern in place") {
  TestScene scene;
  with_each_rasterizer(scene);
  darken(scene);
  const Slot material = scene.add_material({.shading_model = ShadingModel::unlit,
                                            .base_color_texture = {.image = checkers(96, 96, 24)}});
  scene.add(made_of(mesh_node(torus(1, 0.4, 600, 200)), material));
  const Camera camera = looking({0, -2, 4}, {0, 0, 0});
  scene.settings.geometry.lod_error = 0;
  const Picture full = render(scene, camera);
  scene.settings.geometry.lod_error = 1;
  const Picture coarse = render(scene, camera);
  CHECK(differing(full, coarse, 0.01) > 0);
  CHECK(full.bytes[static_cast<int>(Channel::depth)] ==
        coarse.bytes[static_cast<int>(Channel::depth)]);
  CHECK(full.count([&](int x, int y) {
    glm::vec3 low(1);
    glm::vec3 high(0);
    for (int i = 0; i < 9; ++i) {
      const glm::vec3 near = full.linear(std::clamp(x + i % 3 - 1, 0, full.width - 1),
                                         std::clamp(y + i / 3 - 1, 0, full.height - 1));
      low = glm::min(low, near);
      high = glm::max(high, near);
    }
    return largest(glm::clamp(coarse.linear(x, y), low, high) - coarse.linear(x, y)) > 0.25;
  }) == 0);
}

TEST_CASE("a sheet with twin faces for its back has no cracks between its pieces") {
  TestScene scene;
  darken(scene);
  MeshData sheet = grid(1, 130);
  std::vector<std::uint32_t> faces(sheet.faces.span().begin(), sheet.faces.span().end());
  faces.insert(faces.end(), sheet.faces.span().rbegin(), sheet.faces.span().rend());
  sheet.faces = Array(faces);
  SUBCASE("plain") {}
  SUBCASE("coloured") {
    sheet.colors = floats(std::vector<float>(sheet.vertices.size() / 3 * 4, 1));
  }
  scene.add(made_of(mesh_node(sheet), scene.add_material({.emissive = {1, 1, 1}})));
  scene.settings.geometry.lod_error = 4;
  const Picture picture = render(scene, overhead(1.5));
  CHECK(picture.count([&](int x, int y) { return picture.linear(x, y).r < 0.9; }) == 0);
}

TEST_CASE("thin blades are not simplified away") {
  std::vector<float> vertices;
  std::vector<std::uint32_t> faces;
  for (int blade = 0; blade < 500; ++blade) {
    const auto x = static_cast<float>(blade) / 500;
    const float width = 0.001F * static_cast<float>(1 + blade % 5);
    vertices.insert(vertices.end(), {x, 0, 0, x, width, 0, x, 0, 1});
    for (int corner = 0; corner < 3; ++corner) faces.push_back(faces.size());
  }
  const MeshData tuft{.vertices = floats(vertices),
                      .faces = Array(faces),
                      .uv = floats(std::vector<float>(2 * faces.size()))};
  CHECK(prepare_rigid(tuft, {}).outline.pieces.at(0).lods[glsl::kPatternedLods].count == 1);
}

}  // namespace oriel::test
