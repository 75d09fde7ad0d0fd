// What a client has added to its scene: nodes, models, materials, lights and controls.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client_cpp/options.hpp"
#include "client_cpp/visuals.hpp"

namespace oriel::inline client {

class Session;
struct LoadedModel;

/// Refers to something that a client has added. Its edits join that client's next step.
class Handle {
 public:
  Handle(std::shared_ptr<Session> session, std::string name)
      : session_(std::move(session)), name_(std::move(name)) {}

  const std::string& name() const { return name_; }
  operator const std::string&() const { return name_; }  // NOLINT(google-explicit-constructor)

 protected:
  std::shared_ptr<Session> session_;
  std::string name_;
};

/// Instances of one shape. Each array has a row for every instance, or one row for all.
class Node : public Handle {
 public:
  Node(std::shared_ptr<Session> session, std::string name, std::uint64_t serial)
      : Handle(std::move(session), std::move(name)), serial_(serial) {}

  /// A pose that is NaN, infinite or has a zero quaternion is no error: the instance keeps its last
  /// good pose, and captures of its world fail until it has a good one again.
  void set_poses(const Poses& poses) const;
  /// Linear RGB or RGBA.
  void set_colors(const ArrayView& colors) const;
  /// One number, or x, y, z.
  void set_scales(const ArrayView& scales) const;
  /// Moves every vertex of the node's mesh.
  void set_vertices(const ArrayView& vertices) const;
  /// New arrays, of any length. The count cannot change while the node carries nodes or lights.
  void set(const NodeArrays& given) const;
  /// Colours it by a number for each instance, or for each vertex of a mesh. `{}` ends that.
  void set_scalars(const ArrayView& scalars) const;
  /// Changes these fields of its style.
  void set_style(const Patch& fields) const;
  /// Of labels: one for each, or one for all.
  void set_texts(const std::vector<std::string>& texts) const;
  /// Removes its descendants too.
  void remove() const;

  std::uint32_t count() const;
  /// What the id channel shows for each instance. They change only if its count outgrows their
  /// room.
  std::vector<std::uint32_t> ids() const;
  /// What `set` takes for its shape, in the order of the shape's arguments.
  std::vector<std::string_view> array_names() const;

 protected:
  bool has_visual() const;

  std::uint64_t serial_;
};

/// A loaded model, robot or JSON scene. As a node it is the frame that carries all its parts, with
/// an instance for each copy.
class ModelHandle : public Node {
 public:
  ModelHandle(Node root, std::shared_ptr<const LoadedModel> loaded);

  /// Radians or metres, with a column for each of `names`, by default `joint_names`, and a row for
  /// each copy or one for all. Other joints stay, mimic joints follow unless they are given too,
  /// and limits do not apply. A value that is NaN or infinite counts as a diverged pose.
  void set_joints(const ArrayView& angles) const;
  void set_joints(const ArrayView& angles, const std::vector<std::string>& names) const;
  void set_joints(const std::map<std::string, ArrayView>& angles) const;
  /// Tints all of each copy.
  void set_colors(const ArrayView& colors) const;
  /// With its lights, cameras and materials.
  void remove() const;

  /// A link's `ids` are what the id channel shows for it.
  Node link(const std::string& name) const;
  /// By its name in the file.
  Node node(const std::string& name) const;

  /// The joints that move, and mimic no other.
  const std::vector<std::string>& joint_names() const;
  const std::vector<std::string>& link_names() const;
  /// As `Framing::camera` takes them.
  const std::vector<std::string>& camera_names() const;
  const std::vector<std::string>& variants() const;
  const ImportReport& report() const;

 private:
  std::shared_ptr<const LoadedModel> loaded_;
};

class MaterialHandle : public Handle {
 public:
  using Handle::Handle;
  void set(const Patch& fields) const;
  /// Those that are set.
  Patch fields() const;
  /// Refused while a node uses it.
  void remove() const;
};

class LightHandle : public Handle {
 public:
  using Handle::Handle;
  void set(const Patch& fields) const;
  void remove() const;
};

/// Something that viewers can operate. Reading it never waits, and changing it needs no commit.
class ControlHandle : public Handle {
 public:
  using Handle::Handle;
  void remove() const;
};

class Button : public ControlHandle {
 public:
  using ControlHandle::ControlHandle;
  /// Since the last call.
  std::uint64_t presses() const;
};

class Toggle : public ControlHandle {
 public:
  using ControlHandle::ControlHandle;
  bool value() const;
  void set(bool value) const;
};

class Slider : public ControlHandle {
 public:
  using ControlHandle::ControlHandle;
  double value() const;
  void set(double value) const;
};

struct SliderOptions {
  double min = 0;
  double max = 1;
  /// By default, `min`.
  std::optional<double> value;
  /// 0 for any value.
  double step = 0;
};

}  // namespace oriel::inline client
