#include <algorithm>
#include <numeric>

#include "client_cpp/arrays.hpp"
#include "client_cpp/client.hpp"
#include "client_cpp/session.hpp"
#include "client_cpp/visuals/node_set.hpp"
#include "protocol/limits.hpp"
#include "protocol/text.hpp"
#include "protocol/weather.hpp"

namespace oriel::inline client {
namespace {

Expected per_instance(std::string_view argument, std::string_view node, std::uint32_t count) {
  return {.argument = argument, .node = node, .rows = count, .broadcast = true};
}

std::uint32_t instance_count(const NodeOptions& options) {
  if (options.count) return *options.count;
  if (options.xyz && options.xyz.rows() == 0) return 0;
  // A flat list of colours could be RGB or RGBA, so it does not tell.
  const std::size_t rows =
      std::max({std::size_t{1}, row_count(options.xyz, 3), row_count(options.wxyz, 4),
                row_count(options.xyzw, 4), row_count(options.scale, 3),
                row_count(options.world, 1), options.color.flat() ? 1 : options.color.rows()});
  return static_cast<std::uint32_t>(std::min<std::size_t>(rows, UINT32_MAX));
}

/// The daemon looks a next pass up by name whenever it draws, and so could not refuse one. A guest
/// may name a material that it does not know.
void set_material(Session& session, const SetMaterial& set) {
  Session::Editor editor = session.edit();
  const auto next = set.patch.find("next_pass");
  const auto* name = next != set.patch.end() ? next->second.get<std::string>() : nullptr;
  if (name != nullptr && !name->empty() && !session.is_guest() && !editor.find_material(*name)) {
    throw Error(ErrorCode::unknown_name, "next_pass", "no material is called " + in_quotes(*name));
  }
  editor.apply(set);
}

}  // namespace

const SceneNode& living(const Session::Editor& editor, const std::string& name,
                        std::uint64_t serial) {
  const SceneNode* node = editor.find_node(name);
  if (node != nullptr && node->serial == serial) return *node;
  throw Error(ErrorCode::unknown_name, "nodes[" + in_quotes(name) + "]", "it has been removed");
}

AddNode read_node(Session& session, const std::string& name, const NodeOptions& options) {
  std::uint32_t count = instance_count(options);
  if (count == 1 && !options.count && !options.parent.empty() && !options.parent_instance) {
    const Session::Editor editor = session.inspect();
    if (const SceneNode* parent = editor.find_node(options.parent)) count = parent->count;
  }
  AddNode add{.name = name,
              .parent = options.parent,
              .material = options.material,
              .layer = options.layer.value_or(std::string(kDefaultLayer)),
              .label = options.label,
              .count = count,
              .style = options.style,
              .parent_instance = options.parent_instance};
  const auto expected = [&](std::string_view argument) {
    return per_instance(argument, name, add.count);
  };
  read_positions(options.xyz, expected("xyz"), add.instances);
  add.instances.xyzw = read_rotations(options.wxyz, options.xyzw, expected(""));
  add.instances.scales = read_scales(options.scale, expected("scale"));
  add.instances.colors = read_colors(options.color, expected("color"));
  add.instances.worlds = read_worlds(options.world, expected("world"));
  return add;
}

Node Client::add(const std::string& name, const Shape& shape, const NodeOptions& options) const {
  // A visual has rows of its own, by which it reads the arrays.
  const NodeOptions bare{.material = options.material,
                         .parent = options.parent,
                         .parent_instance = options.parent_instance,
                         .label = options.label,
                         .style = options.style};
  AddNode add = read_node(*session_, name, shape.visual ? bare : options);
  add.geometry = shape.geometry;
  add.layer = options.layer.value_or(shape.layer);
  add.style.insert(shape.style.begin(), shape.style.end());
  add.annotation = shape.annotation;
  add.texts = shape.texts;
  if (options.camera) add.camera = std::make_shared<const Camera>(*options.camera);
  read_visual(add, shape, options);
  Session::Editor editor = session_->edit();
  editor.apply(std::move(add));
  const std::uint64_t serial = editor.find_node(name)->serial;
  if (shape.visual) editor.visuals().set(name, serial, shape.visual);
  return {session_, name, serial};
}

Node Client::node(const std::string& name) const {
  const Session::Editor editor = session_->inspect();
  if (const SceneNode* found = editor.find_node(name)) return {session_, name, found->serial};
  throw Error(ErrorCode::unknown_name, "name", "this client has no node " + in_quotes(name));
}

bool Node::has_visual() const {
  return session_->inspect().visuals().find(name_, serial_) != nullptr;
}

void Node::set_poses(const Poses& poses) const {
  if (has_visual()) {
    if (poses.teleport) {
      throw array_error(ErrorCode::invalid_argument, {"teleport", name_}, "is not for this shape");
    }
    return set({.xyz = poses.xyz, .wxyz = poses.wxyz, .xyzw = poses.xyzw});
  }
  Session::Editor editor = session_->edit();
  const std::uint32_t count = living(editor, name_, serial_).count;
  UpdateNode update{.name = name_};
  read_positions(poses.xyz, per_instance("xyz", name_, count), update.instances);
  update.instances.xyzw = read_rotations(poses.wxyz, poses.xyzw, per_instance("", name_, count));
  update.teleport = read_mask(poses.teleport, per_instance("teleport", name_, count));
  editor.apply(std::move(update));
}

void Node::set_colors(const ArrayView& colors) const { set({.colors = colors}); }

void Node::set_scales(const ArrayView& scales) const { set({.scales = scales}); }

void Node::set_vertices(const ArrayView& vertices) const {
  Session::Editor editor = session_->edit();
  Expected expected{.argument = "vertices", .node = name_};
  if (const MeshPtr& mesh = living(editor, name_, serial_).geometry.mesh) {
    expected.rows = mesh->vertices.size() / 3;
  }
  editor.apply(UpdateNode{.name = name_, .vertices = read_vectors(vertices, expected)});
}

void Node::remove() const {
  Session::Editor editor = session_->edit();
  living(editor, name_, serial_);
  editor.apply(RemoveNode{name_});
}

std::uint32_t Node::count() const { return living(session_->inspect(), name_, serial_).count; }

std::vector<std::uint32_t> Node::ids() const {
  if (session_->is_guest()) {
    throw Error(ErrorCode::forbidden, "ids", "the daemon chooses a guest's ids; use names()");
  }
  const std::uint32_t base = session_->sink().id_base();
  const Session::Editor editor = session_->inspect();
  const SceneNode& node = living(editor, name_, serial_);
  std::vector<std::uint32_t> ids(node.count);
  std::iota(ids.begin(), ids.end(), base + node.first_id);
  return ids;
}

MaterialHandle Client::add_material(const std::string& name, const Patch& fields) const {
  set_material(*session_, {.name = name, .patch = fields, .add = true});
  return {session_, name};
}

void MaterialHandle::set(const Patch& fields) const {
  set_material(*session_, {.name = name_, .patch = fields});
}

Patch MaterialHandle::fields() const {
  const Session::Editor editor = session_->inspect();
  if (const SceneMaterial* material = editor.find_material(name_)) return material->layer;
  throw Error(ErrorCode::unknown_name, "materials[" + in_quotes(name_) + "]",
              "it has been removed");
}

void MaterialHandle::remove() const { session_->edit().apply(RemoveMaterial{name_}); }

LightHandle Client::add_light(const std::string& name, const std::string& kind,
                              const Patch& fields) const {
  Patch patch = fields;
  patch["kind"] = kind;
  SetLight add{.name = name, .add = true};
  if (const auto parent = patch.extract("parent"); parent && parent.mapped().is_set()) {
    const auto* node = parent.mapped().get<std::string>();
    if (node == nullptr)
      throw Error(ErrorCode::invalid_argument, "parent", "must be a node's name");
    add.parent = *node;
  }
  add.patch = std::move(patch);
  session_->edit().apply(std::move(add));
  return {session_, name};
}

void LightHandle::set(const Patch& fields) const {
  session_->edit().apply(SetLight{.name = name_, .patch = fields});
}

void LightHandle::remove() const { session_->edit().apply(RemoveLight{name_}); }

TexturePtr Client::add_texture(const ArrayView& pixels, ImageSize size) const {
  if (std::max(size[0], size[1]) > kMaxImageSide) {
    throw Error(ErrorCode::limit_exceeded, "pixels",
                "a texture is at most " + std::to_string(kMaxImageSide) + " pixels a side");
  }
  const Expected expected{.argument = "pixels", .rows = std::size_t{size[0]} * size[1]};
  return make_texture({.width = size[0], .height = size[1], .rgba = read_pixels(pixels, expected)});
}

void Client::set(const Patch& settings) const {
  Session::Editor editor = session_->edit();
  check_sky_date(editor.mirror().settings(), settings);
  editor.apply(SetSettings{settings});
}

}  // namespace oriel::inline client
