#include "client_cpp/import/gltf/gltf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "client_cpp/import/files.hpp"
#include "client_cpp/import/gltf/lights_and_cameras.hpp"
#include "client_cpp/import/gltf/marks.hpp"
#include "client_cpp/import/gltf/material.hpp"
#include "client_cpp/import/gltf/node_tree.hpp"
#include "client_cpp/import/gltf/pose.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"
#include "protocol/parallel.hpp"
#include "protocol/text.hpp"

namespace oriel::gltf {
namespace {

/// The model's node whose frame is the scene's. It alone turns Y up into Z up, so that vertices
/// stay in the file's own memory.
constexpr std::size_t kSceneNode = 0;

/// A primitive on a node.
struct Part {
  std::size_t node = 0;  ///< the file's
  std::size_t use = 0;
  std::optional<std::size_t> material;  ///< the model's
  /// From EXT_mesh_gpu_instancing.
  std::uint32_t instance_count = 0;
  Instances instances;
};

void read_instances(Part& part, const Document& document, const Views& views) {
  const Properties attributes = Properties(document.nodes[part.node].extensions,
                                           "EXT_mesh_gpu_instancing", place_of("nodes", part.node))
                                    .child("attributes");
  const char* place = attributes.place().c_str();
  const auto read = [&](const char* name, std::size_t width) -> Array<float> {
    if (!attributes.has(name)) return {};
    const Accessor accessor =
        load_accessor(document, views, attributes.whole(name, document.accessors.size()));
    check_limit(accessor.count, kIdBlockSize - 1, "instances", place);
    if (accessor.count == 0 ||
        (part.instance_count != 0 && accessor.count != part.instance_count)) {
      damaged(place, "its accessors are empty or differ in their counts");
    }
    part.instance_count = static_cast<std::uint32_t>(accessor.count);
    Array<float> numbers = accessor.floats(width);
    check_bounded(numbers.span(), width, place);
    return numbers;
  };
  part.instances = {
      .xyz = read("TRANSLATION", 3), .xyzw = read("ROTATION", 4), .scales = read("SCALE", 3)};
  check_rotations(part.instances.xyzw.span(), place);
}

class Importer {
 public:
  Importer(const std::filesystem::path& path, const ImportOptions& options, bool default_material)
      : options_(options),
        default_material_(default_material),
        unit_(options.unit.value_or(1)),
        search_(path),
        document_(parse_document(read_file(path), model_.report)),
        tree_(read_node_tree(document_, model_.report)),
        views_(load_views(document_, search_, model_.report, options.progress)),
        textures_(document_, views_, search_, model_),
        placed_(document_.nodes.size()) {}

  Model run() && {
    read_variants();
    place_nodes();
    for (const std::size_t node : tree_.shown) gather_parts(node);
    load_primitives();
    textures_.decode(options_.progress);
    attach_parts();
    if (parts_.empty()) model_.report.warnings.emplace_back("its scene has no mesh");
    return std::move(model_);
  }

 private:
  void read_variants() {
    const Properties variants(document_.extensions, "KHR_materials_variants", "");
    for (const Properties& variant : variants.children("variants")) {
      const std::string name = variant.text("name", "");
      if (!variant_ && !name.empty() && name == options_.variant) variant_ = model_.variants.size();
      model_.variants.push_back(name);
    }
  }

  void place_nodes() {
    model_.nodes.push_back({.name = "scene",
                            .xyzw = z_up_rotation(options_.up.value_or(UpAxis::y)),
                            .scale = {unit_, unit_, unit_}});
    const Transform to_model = transform_of(model_.nodes[kSceneNode]);
    for (const std::size_t node : tree_.shown) {
      const std::optional<std::size_t> parent = tree_.parents[node];
      placed_[node] =
          append_node(model_, document_.nodes[node], parent ? placed_[*parent] : kSceneNode);
      append_light(model_, document_, node, placed_[node], unit_);
      append_camera(model_, document_, node, to_model * tree_.to_scene[node], unit_);
    }
  }

  MaterialUse material_of(const tinygltf::Primitive& primitive, const std::string& place) const {
    const bool triangles = corner_count(primitive.mode, place) == 3;
    MaterialUse use{primitive.material, triangles,
                    triangles || primitive.attributes.contains("NORMAL")};
    if (!variant_) return use;
    const Properties variants(primitive.extensions, "KHR_materials_variants", place);
    for (const Properties& mapping : variants.children("mappings")) {
      if (std::ranges::count(mapping.numbers("variants", {}), static_cast<double>(*variant_)) > 0) {
        use.material = static_cast<int>(mapping.whole("material", document_.materials.size()));
      }
    }
    return use;
  }

  /// The model's material, made at its first use.
  std::optional<std::size_t> material_for(const MaterialUse& use) {
    if (use.material < 0 && !default_material_) return {};
    const auto [entry, fresh] = materials_.try_emplace(use, model_.materials.size());
    if (fresh) uv_sets_.push_back(append_material(model_, document_, use, textures_, unit_));
    return entry->second;
  }

  const std::vector<Transform>& joints_of(int skin) {
    const auto [entry, fresh] = joints_.try_emplace(skin);
    if (fresh && skin >= 0)
      entry->second = joint_transforms(document_, views_, skin, tree_.to_scene);
    return entry->second;
  }

  void gather_parts(std::size_t index) {
    const tinygltf::Node& node = document_.nodes[index];
    if (node.mesh < 0) return;
    const tinygltf::Mesh& mesh = document_.meshes[node.mesh];
    check_limit(model_.nodes.size() + parts_.size() + mesh.primitives.size(), kMaxNodes,
                "nodes and their primitives", "");
    const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
    Part part{.node = index};
    read_instances(part, document_, views_);

    for (std::size_t i = 0; i < mesh.primitives.size(); ++i) {
      const tinygltf::Primitive& primitive = mesh.primitives[i];
      part.material = material_for(material_of(primitive, primitive_place(node.mesh, i)));

      const int skin = primitive.attributes.contains("JOINTS_0") ? node.skin : -1;
      const auto [use, new_use] = use_of_.try_emplace({node.mesh, i, skin, weights}, uses_.size());
      if (new_use) {
        uses_.push_back({static_cast<std::size_t>(node.mesh), i,
                         part.material ? uv_sets_[*part.material] : UvSets(), weights,
                         joints_of(skin)});
      }
      part.use = use->second;
      parts_.push_back(part);
    }
  }

  void load_primitives() {
    data_.resize(uses_.size());
    const auto load = [&](std::size_t i) {
      data_[i] = load_primitive(document_, views_, uses_[i]);
    };
    run_jobs(uses_.size(), load, "meshes", options_.progress);
    for (const PrimitiveData& data : data_) {
      std::ranges::copy(data.report.guessed, std::back_inserter(model_.report.guessed));
      std::ranges::copy(data.report.warnings, std::back_inserter(model_.report.warnings));
    }
    std::erase_if(parts_, [&](const Part& part) {
      return !data_[part.use].mesh && data_[part.use].positions.empty();
    });
  }

  /// Its joints have put it into the scene's frame, whatever its node's transform is.
  bool is_skinned(const Part& part) const { return !uses_[part.use].joints.empty(); }

  Placed place(const Part& part) const {
    const Transform frame = is_skinned(part) ? Transform() : tree_.to_scene[part.node];
    Placed placed{&data_[part.use]};
    for (std::uint32_t i = 0; i < std::max(part.instance_count, 1U); ++i) {
      placed.copies.push_back(frame * local_transform(part.instances, i));
    }
    return placed;
  }

  double extent() {
    if (!extent_) {
      std::vector<Placed> all;
      for (const Part& part : parts_) all.push_back(place(part));
      extent_ = extent_of(all);
      model_.report.guessed.emplace_back("the width of points and lines, from the model's size");
    }
    return *extent_;
  }

  void attach_parts() {
    // For each of the file's nodes, the node that stands in for it in the scene's frame.
    std::map<std::size_t, std::size_t> stand_ins;
    for (const Part& part : parts_) {
      const tinygltf::Node& source = document_.nodes[part.node];
      const MeshPtr& mesh = data_[part.use].mesh;
      std::size_t owner = placed_[part.node];
      if (!mesh || is_skinned(part)) {
        const auto [entry, fresh] = stand_ins.try_emplace(part.node, model_.nodes.size());
        if (fresh) model_.nodes.push_back({.name = source.name, .parent = kSceneNode});
        owner = entry->second;
      }
      if (!mesh || part.instance_count > 0 || document_.meshes[source.mesh].primitives.size() > 1) {
        model_.nodes.push_back(
            {.name = fmt::format("{} {}", source.name.empty() ? "part" : source.name,
                                 uses_[part.use].primitive),
             .parent = owner,
             .part_of_parent = true,
             .instance_count = part.instance_count,
             .instances = part.instances});
        owner = model_.nodes.size() - 1;
      }
      ModelNode& node = model_.nodes[owner];
      node.material = part.material;
      node.geometry = {.kind = ShapeKind::mesh, .mesh = mesh};
      if (!mesh) draw_marks(node, place(part), extent());
    }
  }

  const ImportOptions& options_;
  const bool default_material_;
  const double unit_;
  Model model_;
  TextureSearch search_;
  const Document document_;
  const NodeTree tree_;
  const Views views_;
  Textures textures_;
  std::optional<std::size_t> variant_;
  /// For each of the file's nodes that is shown, the model's.
  std::vector<std::size_t> placed_;
  std::map<MaterialUse, std::size_t> materials_;
  std::vector<UvSets> uv_sets_;                   ///< for each of the model's materials
  std::map<int, std::vector<Transform>> joints_;  ///< by skin
  /// By mesh, primitive, skin and morph weights, so that each is loaded once.
  std::map<std::tuple<int, std::size_t, int, std::vector<double>>, std::size_t> use_of_;
  std::vector<PrimitiveUse> uses_;
  std::vector<PrimitiveData> data_;  ///< for each use
  std::vector<Part> parts_;
  std::optional<double> extent_;
};

}  // namespace
}  // namespace oriel::gltf

namespace oriel {

Model import_gltf(const std::filesystem::path& path, const ImportOptions& options) {
  return gltf::Importer(path, options, true).run();
}

Model import_gltf_part(const std::filesystem::path& path) try {
  return gltf::Importer(path, {}, false).run();
} catch (const Error& error) {
  throw Error(error.code(), printable(path.string(), 4096), error.what());
}

}  // namespace oriel
