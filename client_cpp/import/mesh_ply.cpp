#include "client_cpp/import/mesh_ply.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "client_cpp/import/mesh_ply_rows.hpp"
#include "client_cpp/import/mesh_surface.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "client_cpp/import/point_radius.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel {
namespace {

constexpr std::size_t kRowsBetweenReports = 1 << 18;

/// An element's colour, if it has one.
class ColorColumns {
 public:
  explicit ColorColumns(const PlyElement& element)
      : columns_{element.find({"red", "diffuse_red", "r"}),
                 element.find({"green", "diffuse_green", "g"}),
                 element.find({"blue", "diffuse_blue", "b"}), element.find({"alpha", "a"})} {
    if (!exists()) return;
    const PlyType type = element.properties[*columns_[0]].type;
    full_ = type >= PlyType::f32 ? 1 : type == PlyType::u16 ? 65535 : 255;
  }

  bool exists() const { return columns_[0] && columns_[1] && columns_[2]; }

  /// As the file has it, from 0 to 1.
  void append(const PlyRows& rows, std::vector<float>& colors) const {
    for (const auto& column : columns_) {
      colors.push_back(column ? static_cast<float>(rows.number(*column) / full_) : 1);
    }
  }

 private:
  std::array<std::optional<std::size_t>, 4> columns_;
  double full_ = 1;
};

void copy_row(const std::vector<float>& from, std::size_t width, std::size_t row,
              std::vector<float>& to) {
  if (!from.empty()) to.insert(to.end(), &from[width * row], &from[width * row] + width);
}

class PlyReader {
 public:
  PlyReader(std::string_view content, const MeshFileOptions& options, MeshFile& file)
      : rows_(content), options_(options), file_(file) {}

  void read(const std::filesystem::path& path) {
    for (const PlyElement& element : rows_.elements()) {
      if (element.name == "vertex" && shared_.vertices.empty()) {
        read_vertices(element);
      } else if (element.name == "face" && element.count > 0) {
        read_faces(element);
      } else {
        each_row(element, [](std::size_t) {});
        if (element.count > 0 && (element.name == "edge" || element.name == "tristrips")) {
          file_.model.report.warnings.push_back(
              fmt::format("its {} list is not drawn", element.name));
        }
      }
    }
    rows_.expect_end();
    TextureSearch search(path);
    if (!shared_.faces.empty()) add_part(std::move(shared_), 0, search);
    for (auto& [texture, part] : parts_) {
      part.weld();
      add_part(std::move(part), texture, search);
    }
    if (file_.model.nodes.size() == 1) add_points();
  }

 private:
  template <class Use>
  void each_row(const PlyElement& element, const Use& use) {
    for (std::size_t row = 0; row < element.count; ++row) {
      if (row % kRowsBetweenReports == 0 && options_.progress) {
        options_.progress(element.name == "vertex" ? "vertices" : "faces",
                          static_cast<double>(row) / static_cast<double>(element.count));
      }
      rows_.read(element, row);
      use(row);
    }
  }

  void read_vertices(const PlyElement& element) {
    check_limit(element.count, kMaxMeshVertices, "vertices", "");
    const std::array xyz{element.find({"x"}), element.find({"y"}), element.find({"z"})};
    if (!xyz[0] || !xyz[1] || !xyz[2]) throw_malformed("its vertices have no x, y and z");
    const std::array normal{element.find({"nx"}), element.find({"ny"}), element.find({"nz"})};
    const auto u = element.find({"s", "u", "texture_u", "texture_s"});
    const auto v = element.find({"t", "v", "texture_v", "texture_t"});
    const ColorColumns color(element);
    shared_.vertices.reserve(3 * element.count);
    each_row(element, [&](std::size_t row) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double value = rows_.number(*xyz[axis]);
        if (row == 0) origin_[axis] = origin_near(value);
        shared_.vertices.push_back(static_cast<float>(value - origin_[axis]));
        if (normal[0] && normal[1] && normal[2]) {
          shared_.normals.push_back(static_cast<float>(rows_.number(*normal[axis])));
        }
      }
      if (u && v) add_uv(shared_, rows_.number(*u), rows_.number(*v));
      if (color.exists() && !options_.bare) color.append(rows_, shared_.colors);
    });
  }

  static void add_uv(Surface& surface, double u, double v) {
    surface.uv[0].insert(surface.uv[0].end(), {static_cast<float>(u), static_cast<float>(1 - v)});
  }

  void read_faces(const PlyElement& element) {
    check_limit(element.count, kMaxMeshFaces, "faces", "");
    const auto indices = element.find({"vertex_indices", "vertex_index"});
    if (!indices) throw_malformed("its faces have no vertex_indices");
    const auto uv = element.find({"texcoord"});
    const auto texture = element.find({"texnumber"});
    const ColorColumns color(element);
    const bool by_corner = !options_.bare && (uv || color.exists());
    const std::size_t vertices = shared_.vertices.size() / 3;
    std::vector<std::uint32_t> corners;
    each_row(element, [&](std::size_t row) {
      corners.clear();
      for (const double index : rows_.list(*indices)) {
        if (!(index >= 0 && index < static_cast<double>(vertices))) {
          throw_malformed(fmt::format("face {} uses vertex {}, but {} vertices come before it",
                                      row + 1, index, vertices));
        }
        corners.push_back(static_cast<std::uint32_t>(index));
      }
      if (corners.size() < 3) return;
      if (!by_corner) return shared_.add_polygon(corners);

      const double number = texture ? rows_.number(*texture) : 0;
      const bool named = number >= 0 && number < static_cast<double>(rows_.textures().size());
      Surface& part = parts_[named ? static_cast<std::size_t>(number) : rows_.textures().size()];
      for (std::size_t i = 0; i < corners.size(); ++i) {
        copy_row(shared_.vertices, 3, corners[i], part.vertices);
        copy_row(shared_.normals, 3, corners[i], part.normals);
        if (!shared_.colors.empty()) copy_row(shared_.colors, 4, corners[i], part.colors);
        if (shared_.colors.empty() && color.exists()) color.append(rows_, part.colors);
        if (uv) {
          const std::span<const double> list = rows_.list(*uv);
          const bool given = 2 * i + 1 < list.size();
          add_uv(part, given ? list[2 * i] : 0, given ? list[2 * i + 1] : 0);
        } else {
          copy_row(shared_.uv[0], 2, corners[i], part.uv[0]);
        }
        corners[i] = static_cast<std::uint32_t>(part.vertices.size() / 3 - 1);
      }
      part.add_polygon(corners);
    });
  }

  void add_part(Surface surface, std::size_t texture, TextureSearch& search) {
    Model& model = file_.model;
    ModelNode node{.name = "mesh", .parent = 0, .position = origin_, .part_of_parent = true};
    if (!options_.bare && texture < rows_.textures().size() && !surface.uv[0].empty()) {
      if (auto image = find_image(search, rows_.textures()[texture], model.report)) {
        node.material = model.materials.size();
        model.materials.push_back({image->file.stem().string(), {}});
        file_.maps.push_back({*node.material, "base_color_texture", std::move(*image)});
        // A scan's vertex colours are a coarse copy of its texture.
        surface.colors.clear();
      }
    }
    make_colors_linear(surface.colors);
    node.geometry = std::move(surface).finish();
    model.nodes.push_back(std::move(node));
  }

  void add_points() {
    // A depth camera's cloud has NaN where it saw nothing.
    Surface seen;
    for (std::size_t i = 0; i < shared_.vertices.size() / 3; ++i) {
      if (!all_bounded(std::span<const float>(shared_.vertices).subspan(3 * i, 3))) continue;
      copy_row(shared_.vertices, 3, i, seen.vertices);
      copy_row(shared_.colors, 4, i, seen.colors);
    }
    if (seen.vertices.empty()) return;
    const std::size_t count = seen.vertices.size() / 3;
    check_limit(count, kIdBlockSize - 16, "points", "");
    const float radius = point_radius<float>(seen.vertices);
    make_colors_linear(seen.colors);

    Model& model = file_.model;
    model.nodes.push_back(
        {.name = "origin", .parent = 0, .position = origin_, .part_of_parent = true});
    model.nodes.push_back({.name = "points",
                           .parent = 1,
                           .geometry = {ShapeKind::ellipsoid, {radius, radius, radius}},
                           .part_of_parent = true,
                           .instance_count = static_cast<std::uint32_t>(count),
                           .instances = {.xyz = Array<float>(std::move(seen.vertices)),
                                         .colors = Array<float>(std::move(seen.colors))}});
    model.report.guessed.push_back(
        fmt::format("{} points and no faces: spheres of radius {:.3g}", count, radius));
    if (const std::size_t lost = shared_.vertices.size() / 3 - count; lost > 0) {
      model.report.warnings.push_back(
          fmt::format("{} points that are not finite are left out", lost));
    }
  }

  PlyRows rows_;
  const MeshFileOptions& options_;
  MeshFile& file_;
  Point origin_{};
  /// The file's vertices, and the faces that add nothing of their own to them.
  Surface shared_;
  /// The faces that have a colour or UVs, by texture.
  std::map<std::size_t, Surface> parts_;
};

}  // namespace

void read_ply(const std::filesystem::path& path, std::string_view content,
              const MeshFileOptions& options, MeshFile& file) {
  PlyReader(content, options, file).read(path);
}

}  // namespace oriel
