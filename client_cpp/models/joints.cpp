// From joint values to the poses of links. The scene's tree does the rest of the kinematics.
#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <limits>
#include <numbers>

#include "client_cpp/arrays.hpp"
#include "client_cpp/models/loaded.hpp"
#include "protocol/buffer.hpp"
#include "protocol/limits.hpp"

namespace oriel::inline client {
namespace {

/// For each joint of a model: a value for every copy, one for all, or none.
using JointValues = std::vector<Array<double>>;

glm::dvec3 vector_of(const Point& p) { return {p[0], p[1], p[2]}; }

glm::dquat rotation_of(const std::array<double, 4>& xyzw) {
  return glm::normalize(glm::dquat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

Array<double> mimicked(const Array<double>& leader, const JointMimic& mimic) {
  Buffer<double> values(leader.size());
  for (std::size_t i = 0; i < leader.size(); ++i) {
    values[i] = mimic.multiplier * leader[i] + mimic.offset;
  }
  return std::move(values).freeze();
}

void move_joints(Session::Editor& editor, const LoadedModel& model, const JointValues& given) {
  for (std::size_t i = 0; i < given.size(); ++i) {
    const AssetJoint& moved = model.joints[i];
    const std::optional<JointMimic>& mimic = moved.joint.mimic;
    Array<double> values = given[i];
    if (values.empty() && mimic && !given[mimic->joint].empty()) {
      values = mimicked(given[mimic->joint], *mimic);
    }
    if (values.empty() || model.joint_nodes[i].find(editor) == nullptr) continue;
    UpdateNode update{.name = model.joint_nodes[i].name};
    if (moved.joint.type == JointType::prismatic) {
      update.instances.xyz64 = moved.positions(values.span());
    } else {
      update.instances.xyzw = moved.rotations(values.span());
    }
    editor.apply(std::move(update));
  }
}

/// The column of a table that has `width` of them, whose rows may lie end to end.
ArrayView column_of(const ArrayView& table, std::size_t width, std::size_t column) {
  const std::ptrdiff_t step = table.number_stride();
  return {table.data() + static_cast<std::ptrdiff_t>(column) * step,
          table.type(),
          row_count(table, width),
          0,
          0,
          table.flat() ? static_cast<std::ptrdiff_t>(width) * step : table.row_stride()};
}

}  // namespace

Array<double> AssetJoint::positions(std::span<const double> values) const {
  const glm::dvec3 along = rotation_of(xyzw) * (vector_of(scale) * vector_of(joint.axis));
  Buffer<double> xyz(3 * values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (int k = 0; k < 3; ++k) xyz[3 * i + k] = position[k] + along[k] * values[i];
  }
  return std::move(xyz).freeze();
}

Array<float> AssetJoint::rotations(std::span<const double> values) const {
  // rest * (cos + sin * axis), for half the angle
  const glm::dquat rest = rotation_of(xyzw);
  const glm::dquat turned = rest * glm::dquat(0, vector_of(joint.axis));
  const glm::vec4 by_cosine(rest.x, rest.y, rest.z, rest.w);
  const glm::vec4 by_sine(turned.x, turned.y, turned.z, turned.w);
  Buffer<float> result(4 * values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    double angle = values[i];
    // A wheel's angle grows without end, and is brought back while it is still a double.
    if (std::abs(angle) > 2 * std::numbers::pi) {
      angle = std::abs(angle) <= kMaxCoordinate ? std::remainder(angle, 4 * std::numbers::pi)
                                                : std::numeric_limits<double>::quiet_NaN();
    }
    const auto half = static_cast<float>(angle / 2);
    const glm::vec4 q = std::cos(half) * by_cosine + std::sin(half) * by_sine;
    for (int k = 0; k < 4; ++k) result[4 * i + k] = q[k];
  }
  return std::move(result).freeze();
}

void ModelHandle::set_joints(const ArrayView& angles) const { set_joints(angles, joint_names()); }

void ModelHandle::set_joints(const ArrayView& angles, const std::vector<std::string>& names) const {
  Session::Editor editor = session_->edit();
  const std::uint32_t copies = living(editor, name_, serial_).count;
  if (names.empty() && angles.rows() == 0) return;
  check_shape(angles, names.size(), {"angles", name_, copies, true});
  JointValues values(loaded_->joints.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    Array<double>& column = values[find_part(loaded_->joint_numbers, names[i], "joint")];
    if (!column.empty()) {
      throw Error(ErrorCode::invalid_argument, "names", in_quotes(names[i]) + " is given twice");
    }
    column = read_numbers(column_of(angles, names.size(), i), {});
  }
  move_joints(editor, *loaded_, values);
}

void ModelHandle::set_joints(const std::map<std::string, ArrayView>& angles) const {
  Session::Editor editor = session_->edit();
  const std::uint32_t copies = living(editor, name_, serial_).count;
  JointValues values(loaded_->joints.size());
  for (const auto& [name, view] : angles) {
    const std::size_t joint = find_part(loaded_->joint_numbers, name, "joint");
    values[joint] = read_numbers(view, {name, name_, copies, true});
  }
  move_joints(editor, *loaded_, values);
}

}  // namespace oriel::inline client
