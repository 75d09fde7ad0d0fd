#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "protocol/camera.hpp"
#include "protocol/geometry.hpp"
#include "protocol/instances.hpp"
#include "protocol/layer_filter.hpp"
#include "protocol/value.hpp"

// What an importer makes of a file: plain data, in metres with Z up. Parts refer to each other by
// their index in the model's lists. Names are the file's own, so they may be empty, repeated or
// unfit for a scene; whoever puts a model into a scene makes them valid and unique.

namespace oriel {

struct ModelNode {
  std::string name;
  /// An earlier node; none for the model's own frame.
  std::optional<std::size_t> parent;
  /// To the parent's frame: scale, then rotation, then position. For a joint's node, at angle 0.
  Point position{};
  std::array<double, 4> xyzw{0, 0, 0, 1};  ///< of any length but zero
  std::array<double, 3> scale{1, 1, 1};
  Geometry geometry;
  std::optional<std::size_t> material;
  std::string layer{kDefaultLayer};
  /// Its pixels show the id and label of its nearest ancestor that has this false.
  bool part_of_parent = false;
  /// With a count above 0, the node is drawn that often, at `instances` in its parent's frame. It
  /// then has no children, and its own position, rotation and scale are the defaults.
  std::uint32_t instance_count = 0;
  Instances instances;
  /// Fields of schemas/style.fbs.
  Patch style;
};

struct ModelMaterial {
  std::string name;
  /// Fields of schemas/material.fbs, with whole textures.
  Patch patch;
};

struct ModelLight {
  std::string name;
  /// The frame of its position and direction; none for the model's own.
  std::optional<std::size_t> node;
  /// Fields of schemas/light.fbs.
  Patch patch;
};

struct ModelCamera {
  std::string name;
  /// In the model's own frame, which `parent` does not name. Its size is only a suggestion that
  /// has the file's aspect ratio: at another size, keep the vertical extent.
  Camera camera;
};

/// A continuous joint is a revolute one without limits. A fixed joint is only a node's parent.
enum class JointType : std::uint8_t { revolute, prismatic };

/// value = multiplier * (the value of `joint`) + offset
struct JointMimic {
  /// A joint that mimics no other.
  std::size_t joint = 0;
  double multiplier = 1;
  double offset = 0;
};

struct ModelJoint {
  std::string name;
  JointType type = JointType::revolute;
  /// The node that moves: its pose is its own in the model, times the joint's motion.
  std::size_t node = 0;
  /// A unit vector in that node's frame.
  Point axis{1, 0, 0};
  /// Radians or metres.
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();
  std::optional<JointMimic> mimic;
};

/// Lines for people to read, in which the file's own text is already `printable`.
struct ImportReport {
  std::vector<std::string> found;    ///< what the file states
  std::vector<std::string> guessed;  ///< what it leaves open, and what was chosen
  std::vector<std::string> missing;  ///< what it names but is not there; each also has a warning
  /// Every way in which the model may look other than its author meant.
  std::vector<std::string> warnings;
};

struct Model {
  std::vector<ModelNode> nodes;
  std::vector<ModelMaterial> materials;
  std::vector<ModelLight> lights;
  std::vector<ModelCamera> cameras;
  std::vector<ModelJoint> joints;
  /// The nodes that are a robot's links, under the links' names. Empty for any other model.
  std::vector<std::size_t> links;
  /// With `ImportOptions::frames`: for each link that has a mass, its node, and where that mass is.
  std::vector<std::pair<std::size_t, Point>> centers_of_mass;
  /// The names that `ImportOptions::variant` may take.
  std::vector<std::string> variants;
  ImportReport report;
};

}  // namespace oriel
