#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "protocol/annotation.hpp"
#include "protocol/camera.hpp"
#include "protocol/geometry.hpp"
#include "protocol/instances.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/value.hpp"

namespace oriel {

// Edits name what they change. Node names are unique in a scene; material and light names, within
// their producer. A mesh or a texture in an edit is either whole, from `make_mesh` or
// `make_texture`, or, as decoded from the wire, only a hash that the scene looks up.

struct AddNode {
  std::string name;
  /// A node and a material of the same producer, or empty for none.
  std::string parent;
  std::string material;
  Geometry geometry;
  std::string layer{kDefaultLayer};
  std::uint32_t label = 0;
  std::uint32_t count = 1;
  /// The first instance's id, counted from the producer's `id_base`; 0 lets the scene choose, as
  /// it always does for a guest.
  std::uint32_t first_id = 0;
  Instances instances;
  /// See `UpdateNode`.
  Array<float> vertices;
  Array<std::uint8_t> diverged;
  /// See `SceneNode`.
  bool part_of_parent = false;
  std::shared_ptr<const Camera> camera;
  Patch style;
  Annotation annotation = Annotation::none;
  Array<char> texts;
  Array<float> vertex_scalars;
  std::optional<std::uint32_t> parent_instance;
};

/// What is empty stays as it was. Arrays and masks have a row for every instance or one for all.
struct UpdateNode {
  std::string name;
  Instances instances;
  /// Positions that replace those of the node's mesh, as many as it has.
  Array<float> vertices;
  /// Not 0 for the instances that jumped to this pose.
  Array<std::uint8_t> teleport;
  /// Not 0 for those whose simulation diverged. New poses without it clear the flags.
  Array<std::uint8_t> diverged;
  /// "" takes the material away.
  std::optional<std::string> material;
  std::optional<std::string> layer;
  std::optional<std::uint32_t> label;
  Patch style;
  /// Of labels, from `pack_texts`.
  Array<char> texts;
  /// Replaces all instances with so many: an array that `instances` lacks has its default. It can
  /// differ from the last only if the node carries no node or light, and rides on one instance.
  std::optional<std::uint32_t> count;
  /// With `count`, as in `AddNode`. With 0 the ids stay if those that it needs are free.
  std::uint32_t first_id = 0;
  /// One for each vertex of the mesh. These and the instances' scalars replace each other.
  Array<float> vertex_scalars;
  /// Takes away the scalars that it had.
  bool drop_scalars = false;
  /// New z for some vertices: pairs of a first vertex and a count, and a number for each vertex.
  Array<std::uint32_t> height_runs;
  Array<float> heights;
};

/// Removes its descendants too, and their lights.
struct RemoveNode {
  std::string name;
};

/// With `add`, the name must be free; without, it must exist.
struct SetMaterial {
  std::string name;
  Patch patch;
  bool add = false;
};

/// Refused while a node uses it.
struct RemoveMaterial {
  std::string name;
};

struct SetLight {
  std::string name;
  Patch patch;
  bool add = false;
  /// Only with `add`: a node of the same producer, or empty. See `SceneLight`.
  std::string parent;
};

struct RemoveLight {
  std::string name;
};

struct SetSettings {
  Patch patch;
};

using Edit = std::variant<AddNode, UpdateNode, RemoveNode, SetMaterial, RemoveMaterial, SetLight,
                          RemoveLight, SetSettings>;

/// Edits that take effect in order, and all together or not at all.
struct Step {
  /// The producer's own count, which must go up; 0 for one more than the last.
  std::uint64_t number = 0;
  /// Simulation time in seconds; none keeps the last.
  std::optional<double> time;
  /// Starts a new episode.
  bool cut = false;
  /// A snapshot: all that the producer owned is removed first, and its count starts again from
  /// `number`, even if that is 0.
  bool replace = false;
  /// How many earlier steps were merged into this one and never sent.
  std::uint64_t merged = 0;
  std::vector<Edit> edits;
};

/// The meshes and textures that a step names, each once. The daemon needs them before the step.
std::vector<Resource> resources_of(const Step& step);

}  // namespace oriel
