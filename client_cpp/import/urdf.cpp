#include "client_cpp/import/urdf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "client_cpp/import/files.hpp"
#include "client_cpp/import/gltf/gltf.hpp"
#include "client_cpp/import/mesh_file.hpp"
#include "client_cpp/import/mesh_text.hpp"
#include "client_cpp/import/packages.hpp"
#include "client_cpp/import/urdf_file.hpp"
#include "protocol/parallel.hpp"
#include "protocol/text.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

bool is_gltf(const fs::path& path) {
  return lower_extension(path) == ".gltf" || lower_extension(path) == ".glb";
}

/// A file that one or more shapes show.
struct Source {
  fs::path path;
  /// Of the first shape.
  std::string where;
  /// Only collision shapes use it.
  bool bare = true;
  MeshFile file;
  /// Where its materials start in the robot's.
  std::size_t first_material = 0;

  void read() {
    try {
      if (is_gltf(path)) {
        file.model = import_gltf_part(path);
        return;
      }
      file = read_mesh_file(path, {.bare = bare, .may_be_empty = lower_extension(path) == ".stl"});
    } catch (const Error& error) {
      throw Error(error.code(), "", where + error.what());
    }
    // As in RViz, the file's unit counts and its up axis does not.
    file.model.nodes[0].scale.fill(file.unit.value_or(1));
  }
};

class RobotBuilder {
 public:
  RobotBuilder(const fs::path& path, const ImportOptions& options, UrdfFile urdf)
      : options_(options),
        search_(path, options.packages),
        urdf_(std::move(urdf)),
        model_(urdf_.model) {}

  Model build() {
    std::vector<std::optional<std::size_t>> sources;
    for (const UrdfShape& shape : urdf_.shapes) sources.push_back(source_of(shape));
    run_jobs(
        sources_.size(), [&](std::size_t i) { sources_[i].read(); }, "meshes", options_.progress);
    for (Source& source : sources_) adopt(source);
    for (std::size_t i = 0; i < sources.size(); ++i) add_shape(urdf_.shapes[i], sources[i]);
    attach_maps(model_, maps_, options_.progress);
    add_default_material(model_);
    model_.report.found.insert(
        model_.report.found.begin(),
        fmt::format("{} links, {} moving joints and {} mesh files", model_.links.size(),
                    model_.joints.size(), sources_.size()));
    return std::move(model_);
  }

 private:
  const FoundFile& find(const std::string& reference) {
    const auto [entry, is_new] = found_.try_emplace(reference);
    if (is_new) entry->second = search_.find(reference);
    if (is_new && entry->second.guessed) {
      model_.report.guessed.push_back(fmt::format("{} is {}", in_quotes(reference),
                                                  printable(entry->second.path.string(), 4096)));
    }
    return entry->second;
  }

  std::optional<std::size_t> source_of(const UrdfShape& shape) {
    if (shape.mesh.empty()) return {};
    const FoundFile& found = find(shape.mesh);
    const std::string mesh = fmt::format("{}mesh \"{}\"", shape.where, printable(shape.mesh, 4096));
    if (found.path.empty()) {
      if (!shape.collision)
        throw Error(ErrorCode::io, "", mesh + " was not found; sought in " + found.sought);
      report_missing(model_.report, "collision mesh", shape.mesh, found.sought);
      return {};
    }
    if (!is_mesh_file(found.path) && !is_gltf(found.path)) {
      const std::string reason = mesh + " is not STL, OBJ, DAE, PLY, FBX, glTF or GLB";
      if (!shape.collision) throw_malformed(reason);
      model_.report.warnings.push_back(reason + "; this collision shape is left out");
      return {};
    }
    const auto [entry, is_new] =
        source_index_.try_emplace(found.path.lexically_normal(), sources_.size());
    if (is_new) sources_.push_back({found.path, shape.where});
    sources_[entry->second].bare &= shape.collision;
    return entry->second;
  }

  /// Moves a file's materials and report into the robot's.
  void adopt(Source& source) {
    Model& part = source.file.model;
    const std::string name = printable(source.path.filename().string());
    if (part.nodes.size() == 1) {
      model_.report.warnings.push_back(source.where + name + " has no triangles, and is left out");
    }
    if (source.bare) return;
    source.first_material = model_.materials.size();
    std::ranges::move(part.materials, std::back_inserter(model_.materials));
    for (PendingMap& map : source.file.maps) {
      map.material += source.first_material;
      maps_.push_back(std::move(map));
    }
    for (const auto list : {&ImportReport::found, &ImportReport::guessed, &ImportReport::missing,
                            &ImportReport::warnings}) {
      for (const std::string& line : part.report.*list)
        (model_.report.*list).push_back(name + ": " + line);
    }
  }

  std::size_t collision_material() {
    if (!collision_material_) {
      collision_material_ = model_.materials.size();
      model_.materials.push_back({"collision", {{"base_color", {0.9, 0.35, 0.05}}}});
    }
    return *collision_material_;
  }

  /// The model's material for one of the URDF's, made at its first use.
  std::size_t material(std::size_t index, const UrdfShape& shape, const Geometry& geometry) {
    const UrdfMaterial& source = urdf_.materials[index];
    const bool textured = !source.texture.empty() && !(geometry.mesh && geometry.mesh->uv.empty());
    if (!source.texture.empty() && !textured) {
      model_.report.warnings.push_back(fmt::format("{}texture {} is not used: its mesh has no UVs",
                                                   shape.where, in_quotes(source.texture)));
    }
    const auto [entry, is_new] = materials_.try_emplace({index, textured}, model_.materials.size());
    if (!is_new) return entry->second;
    const auto [r, g, b, a] = source.rgba.value_or(std::array<double, 4>{0.75, 0.75, 0.75, 1});
    model_.materials.push_back(
        {source.name,
         {{"base_color", {srgb_to_linear(r), srgb_to_linear(g), srgb_to_linear(b), a}}}});
    if (textured) {
      const FoundFile& found = find(source.texture);
      if (found.path.empty()) {
        report_missing(model_.report, "texture", source.texture, found.sought);
      } else if (check_image_format(found.path, model_.report)) {
        maps_.push_back({entry->second, "base_color_texture", {.file = found.path}});
      }
    }
    return entry->second;
  }

  /// As in RViz, the URDF's material goes only to the parts that have none.
  void add_node(ModelNode node, const UrdfShape& shape) {
    node.part_of_parent = true;
    if (shape.collision) node.layer = kCollisionLayer;
    if (node.geometry.kind == ShapeKind::none) {
      node.material.reset();
    } else if (shape.collision) {
      node.material = collision_material();
    } else if (!has_own_color(node)) {
      if (shape.material) node.material = material(*shape.material, shape, node.geometry);
      if (!shape.undefined.empty()) model_.report.warnings.push_back(shape.undefined);
    }
    model_.nodes.push_back(std::move(node));
  }

  void add_shape(const UrdfShape& shape, std::optional<std::size_t> source) {
    if (!shape.mesh.empty() && !source) return;
    if (!source) return add_node(shape.node, shape);
    const Source& from = sources_[*source];
    const std::vector<ModelNode>& parts = from.file.model.nodes;

    // A node that draws nothing is made only where it moves what it carries, since a thousand
    // copies of the robot pay for each one.
    std::optional<std::size_t> frame;
    std::vector<std::optional<std::size_t>> placed(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i) {
      ModelNode node = parts[i];
      const std::optional<std::size_t> parent = node.parent ? placed[*node.parent] : std::nullopt;
      const ModelNode unmoved;
      const bool in_place = !parent && node.instance_count == 0 &&
                            node.position == unmoved.position && node.xyzw == unmoved.xyzw &&
                            node.scale == unmoved.scale;
      if (in_place && node.geometry.kind == ShapeKind::none) continue;
      if (in_place) {
        node.name = shape.node.name;
        node.parent = shape.node.parent;
        node.position = shape.node.position;
        node.xyzw = shape.node.xyzw;
        node.scale = shape.node.scale;
      } else {
        if (!parent && !frame) {
          frame = model_.nodes.size();
          add_node(shape.node, shape);
        }
        node.parent = parent ? parent : frame;
      }
      if (node.material) *node.material += from.first_material;
      placed[i] = model_.nodes.size();
      add_node(std::move(node), shape);
    }
  }

  const ImportOptions& options_;
  PackageSearch search_;
  UrdfFile urdf_;
  Model& model_;
  std::map<std::string, FoundFile> found_;
  std::vector<Source> sources_;
  std::map<fs::path, std::size_t> source_index_;
  /// By the URDF's material, and whether it has its texture.
  std::map<std::pair<std::size_t, bool>, std::size_t> materials_;
  std::optional<std::size_t> collision_material_;
  std::vector<PendingMap> maps_;
};

/// Scales and turns the whole robot, through a node above its root link.
void apply_overrides(Model& model, const ImportOptions& options) {
  if (!options.unit && !options.up) return;
  for (ModelNode& node : model.nodes) node.parent = node.parent ? *node.parent + 1 : 0;
  for (ModelJoint& joint : model.joints) ++joint.node;
  for (std::size_t& link : model.links) ++link;
  for (auto& [link, center] : model.centers_of_mass) ++link;
  const double unit = options.unit.value_or(1);
  model.nodes.insert(model.nodes.begin(), {.name = "frame",
                                           .xyzw = z_up_rotation(options.up.value_or(UpAxis::z)),
                                           .scale = {unit, unit, unit}});
}

}  // namespace

Model import_urdf(const fs::path& path, const ImportOptions& options) {
  const Bytes bytes = read_file(path);
  try {
    if (lower_extension(path) == ".xacro") throw_malformed(xacro_advice(path.filename().string()));
    const UrdfXml xml(as_text(bytes), path.filename().string());
    Model model = RobotBuilder(path, options, parse_urdf(xml, options.frames)).build();
    apply_overrides(model, options);
    return model;
  } catch (const Error& error) {
    throw Error(error.code(), printable(path.string(), 4096), error.what());
  }
}

}  // namespace oriel
