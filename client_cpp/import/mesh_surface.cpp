#include "client_cpp/import/mesh_surface.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>

#include "client_cpp/import/mesh_maps.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel {
namespace {

/// Cutting ears takes at least the square of this.
constexpr std::size_t kMaxConcaveCorners = 16384;

class Polygon {
 public:
  Polygon(const std::vector<float>& vertices, std::span<const std::uint32_t> corners)
      : vertices_(vertices), corners_(corners) {
    for (std::size_t i = 2; i < corners.size(); ++i) {
      normal_ += glm::cross(at(i - 1) - at(0), at(i) - at(0));
    }
  }

  bool is_convex() const {
    const std::size_t count = corners_.size();
    for (std::size_t i = 0; i < count; ++i) {
      if (turn(i, (i + 1) % count, (i + 2) % count) < 0) return false;
    }
    return true;
  }

  void cut_ears(std::vector<std::uint32_t>& faces) const {
    const std::size_t count = corners_.size();
    check_limit(count, kMaxConcaveCorners, "corners of a concave face", "");
    std::vector<std::size_t> next(count);
    for (std::size_t i = 0; i < count; ++i) next[i] = (i + 1) % count;
    // A polygon that crosses itself may run out of ears. What is left of it is then cut blindly.
    bool blind = false;
    for (std::size_t a = 0, left = count, misses = 0; left > 2; a = next[a]) {
      const std::size_t b = next[a];
      blind |= misses > left;
      if (left > 3 && !blind && !is_ear(a, next)) {
        ++misses;
        continue;
      }
      faces.insert(faces.end(), {corners_[a], corners_[b], corners_[next[b]]});
      next[a] = next[b];
      misses = 0;
      --left;
    }
  }

 private:
  glm::dvec3 at(std::size_t corner) const {
    const float* xyz = &vertices_[std::size_t{3} * corners_[corner]];
    return {xyz[0], xyz[1], xyz[2]};
  }

  double turn(std::size_t a, std::size_t b, std::size_t c) const {
    return glm::dot(glm::cross(at(b) - at(a), at(c) - at(a)), normal_);
  }

  bool is_ear(std::size_t a, const std::vector<std::size_t>& next) const {
    const std::size_t b = next[a];
    const std::size_t c = next[b];
    const double area = turn(a, b, c);
    if (area <= 0) return area == 0;
    for (std::size_t p = next[c]; p != a; p = next[p]) {
      // The bridge to a hole visits its ends twice.
      if (turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && at(p) != at(a) &&
          at(p) != at(b) && at(p) != at(c)) {
        return false;
      }
    }
    return true;
  }

  const std::vector<float>& vertices_;
  std::span<const std::uint32_t> corners_;
  glm::dvec3 normal_{0};
};

}  // namespace

void Surface::add_polygon(std::span<const std::uint32_t> corners) {
  if (corners.size() > 3) {
    if (const Polygon polygon(vertices, corners); !polygon.is_convex()) {
      polygon.cut_ears(faces);
      return;
    }
  }
  for (std::size_t i = 2; i < corners.size(); ++i) {
    faces.insert(faces.end(), {corners[0], corners[i - 1], corners[i]});
  }
}

void Surface::weld() {
  const std::size_t count = vertices.size() / 3;
  std::vector<std::vector<float>*> arrays{&vertices, &normals, &colors};
  for (std::vector<float>& set : uv) arrays.push_back(&set);
  std::erase_if(arrays, [](const std::vector<float>* array) { return array->empty(); });

  std::vector<meshopt_Stream> streams;
  for (const std::vector<float>* array : arrays) {
    const std::size_t bytes = array->size() / count * sizeof(float);
    streams.push_back({array->data(), bytes, bytes});
  }
  std::vector<std::uint32_t> remap(count);
  const std::size_t kept = meshopt_generateVertexRemapMulti(
      remap.data(), faces.data(), faces.size(), count, streams.data(), streams.size());
  meshopt_remapIndexBuffer(faces.data(), faces.data(), faces.size(), remap.data());
  for (std::vector<float>* array : arrays) {
    const std::size_t width = array->size() / count;
    std::vector<float> welded(kept * width);
    meshopt_remapVertexBuffer(welded.data(), array->data(), count, width * sizeof(float),
                              remap.data());
    *array = std::move(welded);
  }
}

Geometry Surface::finish() && {
  // Exporters write NaN for the normal of a face with no area. The renderer replaces a zero.
  std::ranges::replace_if(normals, [](float x) { return !(std::abs(x) < kMaxCoordinate); }, 0.0F);
  MeshData mesh;
  mesh.vertices = Array<float>(std::move(vertices));
  mesh.faces = Array<std::uint32_t>(std::move(faces));
  mesh.normals = Array<float>(std::move(normals));
  mesh.colors = Array<float>(std::move(colors));
  mesh.uv = Array<float>(std::move(uv[0]));
  for (std::size_t set = 1; set < uv.size(); ++set) {
    mesh.more_uv[set - 1] = Array<float>(std::move(uv[set]));
  }
  return {.kind = ShapeKind::mesh, .mesh = make_mesh(std::move(mesh))};
}

double origin_near(double first) {
  constexpr double kFarAway = 1e4;
  return std::abs(first) > kFarAway && std::abs(first) < kMaxCoordinate ? std::round(first) : 0;
}

void make_colors_linear(std::vector<float>& colors) {
  float brightest = 0;
  float most_opaque = 0;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    float& highest = i % 4 == 3 ? most_opaque : brightest;
    highest = std::max(highest, colors[i]);
  }
  const double full = full_color(brightest);
  const float opaque = full_color(most_opaque);
  for (std::size_t i = 0; i < colors.size(); ++i) {
    if (i % 4 != 3) {
      colors[i] = srgb_to_linear(colors[i] / full);
    } else {
      colors[i] = most_opaque > 0 && colors[i] >= 0 ? std::min(colors[i] / opaque, 1.0F) : 1;
    }
  }
}

}  // namespace oriel
