// Puts an asset into a scene: all of it, or nothing.
#include <algorithm>

#include "client_cpp/arrays.hpp"
#include "client_cpp/import/environment_file.hpp"
#include "client_cpp/models/copies.hpp"
#include "client_cpp/models/loaded.hpp"
#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel::inline client {
namespace {

/// One attempt to add an asset below `root`, with `prefix` before the names of its parts.
template <class Editor>
class Placement {
 public:
  Placement(Editor& editor, AddNode root, std::string prefix)
      : editor_(editor), root_(std::move(root)), prefix_(std::move(prefix)) {}

  /// Throws and leaves nothing behind, or gives what was added.
  std::shared_ptr<const LoadedModel> add(const Asset& asset) {
    AddNode frame = root_;
    frame.material.clear();
    frame.instances.colors = {};
    editor_.apply(frame);
    try {
      for (const SetMaterial& material : asset.materials) {
        if (root_.material.empty() || material.name == asset.mark_material) add_material(material);
      }
      for (const AddNode& node : asset.nodes) add_node(node, node.material == asset.mark_material);
      for (const SetLight& light : asset.lights) {
        editor_.apply(SetLight{prefix_ + light.name, light.patch, true, parent_name(light.parent)});
      }
      if (!asset.settings.empty()) editor_.apply(SetSettings{asset.settings});
    } catch (const Error&) {
      editor_.apply(RemoveNode{root_.name});
      for (const std::string& name : loaded_.materials) editor_.apply(RemoveMaterial{name});
      throw;
    }
    if (asset.time) editor_.set_time(*asset.time);
    describe(asset);
    return std::make_shared<const LoadedModel>(std::move(loaded_));
  }

 private:
  std::string parent_name(const std::string& name) const {
    return name.empty() ? root_.name : prefix_ + name;
  }

  void add_material(const SetMaterial& material) {
    SetMaterial add{prefix_ + material.name, material.patch, true};
    if (const auto next = add.patch.find("next_pass"); next != add.patch.end()) {
      if (const auto* name = next->second.get<std::string>(); name != nullptr && !name->empty()) {
        next->second = prefix_ + *name;
      }
    }
    editor_.apply(add);
    loaded_.materials.push_back(prefix_ + material.name);
  }

  /// The asset's materials have the prefix, unless one material replaces them all.
  void rename_materials(Patch& style) const {
    for (auto& [path, value] : style) {
      const bool names_one = path == "material" || path == "overlay" || path.starts_with("remap.");
      const auto* name = value.template get<std::string>();
      if (!names_one || name == nullptr || name->empty()) continue;
      value = root_.material.empty() ? Value(prefix_ + *name) : Value();
    }
  }

  void add_node(const AddNode& given, bool is_mark) {
    AddNode node = given;
    node.name = prefix_ + given.name;
    node.parent = parent_name(given.parent);
    if (!given.material.empty()) node.material = prefix_ + given.material;
    if (!root_.material.empty() && !is_mark) node.material = root_.material;
    rename_materials(node.style);
    LoadedModel::Part part{.name = node.name, .colors = given.instances.colors, .is_mark = is_mark};
    const auto above = loaded_.nodes.find(given.parent);
    part.copy = given.parent_instance;
    if (!part.copy && above != loaded_.nodes.end()) part.copy = above->second.copy;
    node.instances.colors = part.tinted(root_.instances.colors);
    if (root_.label != 0) node.label = root_.label;
    if (node.layer == kDefaultLayer) node.layer = root_.layer;
    editor_.apply(node);
    part.serial = editor_.find_node(node.name)->serial;
    loaded_.nodes[given.name] = std::move(part);
    if (node.camera) loaded_.camera_names.push_back(node.name);
  }

  void describe(const Asset& asset) {
    for (const auto& [name, node] : asset.links) {
      loaded_.link_names.push_back(name);
      loaded_.links[name] = loaded_.nodes.at(node);
    }
    for (const AssetJoint& joint : asset.joints) {
      loaded_.joint_numbers[joint.joint.name] = loaded_.joint_nodes.size();
      loaded_.joint_nodes.push_back(loaded_.nodes.at(joint.node));
      if (!joint.joint.mimic) loaded_.joint_names.push_back(joint.joint.name);
    }
    loaded_.joints = asset.joints;
    loaded_.variants = asset.variants;
    loaded_.report = asset.report;
  }

  Editor& editor_;
  /// Its material, colours, label and layer are for the parts.
  const AddNode root_;
  const std::string prefix_;
  LoadedModel loaded_;
};

/// Edits a scene that no daemon sees.
struct LoneEditor {
  Mirror mirror;
  std::optional<double> time;

  void apply(const Edit& edit) { mirror.edit(edit); }
  const SceneNode* find_node(std::string_view name) const { return mirror.find_node(name); }
  void set_time(double seconds) { time = seconds; }
};

bool has_node(const Asset& asset, const std::string& name) {
  return std::ranges::any_of(asset.nodes, [&](const AddNode& node) { return node.name == name; });
}

/// Below `root` under the first name at which all of it fits, "arm", "arm-2" and so on, which
/// `root` is given.
template <class Editor>
std::shared_ptr<const LoadedModel> place_where_free(Editor& editor, const Asset& asset,
                                                    AddNode& root) {
  bool own_names = asset.keeps_names;
  for (std::size_t number = 1, clashes = 0;;) {
    if (number > 1) root.name = asset.name + "-" + std::to_string(number);
    if (editor.find_node(root.name) != nullptr || (own_names && has_node(asset, root.name))) {
      ++number;
      continue;
    }
    try {
      return Placement(editor, root, own_names ? "" : root.name + "/").add(asset);
    } catch (const Error& error) {
      // Only parts that clash with each other would fail under every name.
      constexpr std::size_t kMostClashes = 16;
      if (error.code() != ErrorCode::name_in_use || ++clashes > kMostClashes) throw;
      if (!std::exchange(own_names, false)) ++number;
    }
  }
}

Error in_file_of(const Asset& asset, const Error& error) {
  return {error.code(), printable(asset.path.string(), kMaxNameBytes), error.what()};
}

}  // namespace

VersionPtr scene_of(std::span<const Asset> assets, const Patch& settings) {
  LoneEditor editor;
  editor.apply(SetSettings{settings});
  for (const Asset& asset : assets) {
    try {
      AddNode root{.name = asset.name};
      place_where_free(editor, asset, root);
    } catch (const Error& error) {
      throw in_file_of(asset, error);
    }
  }
  return editor.mirror.commit(editor.time).after();
}

ModelHandle Client::place(const Asset& given, const std::string& name,
                          const NodeOptions& options) const try {
  AddNode root = read_node(*session_, name.empty() ? given.name : name, options);
  const Asset asset = copies_of(given, root.count);
  Session::Editor editor = session_->edit();
  const auto loaded = name.empty() ? place_where_free(editor, asset, root)
                                   : Placement(editor, root, name + "/").add(asset);
  return {{session_, root.name, editor.find_node(root.name)->serial}, loaded};
} catch (const Error& error) {
  throw in_file_of(given, error);
}

ModelHandle Client::load(const std::filesystem::path& path, const LoadOptions& o) const {
  const Asset asset = read_asset(path, {o.packages, o.unit, o.up, o.variant, o.progress, o.frames},
                                 session_->sink().wait_hook());
  report_warnings(asset, o.warn);
  return place(asset, o.name,
               {o.material, o.color, o.count, o.xyz, o.wxyz, o.xyzw, o.scale, o.parent,
                o.parent_instance, o.layer, o.label, o.world, o.style});
}

TexturePtr Client::add_environment(const std::filesystem::path& path) const {
  TexturePtr image;
  session_->sink().run_unlocked([&] { image = read_environment(path); });
  return image;
}

TexturePtr Client::add_environment(const ArrayView& pixels, ImageSize size) const {
  check_limit(std::max(size[0], size[1]), kMaxImageSide, "pixels a side", "pixels");
  const Expected expected{.argument = "pixels", .rows = std::size_t{size[0]} * size[1]};
  return make_texture(
      {.width = size[0], .height = size[1], .radiance = read_radiance(pixels, expected)});
}

TexturePtr Client::set_environment(const TexturePtr& image) const {
  set({{"environment.image", image ? Value(image) : Value()}});
  return image;
}

TexturePtr Client::set_environment(const std::filesystem::path& path) const {
  return set_environment(add_environment(path));
}

TexturePtr Client::set_environment(const ArrayView& pixels, ImageSize size) const {
  return set_environment(add_environment(pixels, size));
}

}  // namespace oriel::inline client
