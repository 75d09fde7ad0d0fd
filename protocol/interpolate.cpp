#include "protocol/interpolate.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

#include "protocol/buffer.hpp"
#include "protocol/motion.hpp"
#include "protocol/parallel.hpp"
#include "protocol/transforms.hpp"
#include "schemas/light.hpp"

namespace oriel {
namespace {

glm::vec3 scale_in(const Instances& instances, std::uint32_t index) {
  if (instances.scales.empty()) return glm::vec3(1);
  const float* scale = instance_row<3>(instances.scales, index);
  return {scale[0], scale[1], scale[2]};
}

glm::quat rotation_in(const Instances& instances, std::uint32_t index) {
  if (instances.xyzw.empty()) return {1, 0, 0, 0};
  const float* q = instance_row<4>(instances.xyzw, index);
  return glm::normalize(glm::quat(q[3], q[0], q[1], q[2]));
}

/// Two states of a node whose instances correspond.
class Passage {
 public:
  Passage(const SceneNode& from, const SceneNode& to, double share)
      : from_(from), to_(to), share_(share) {}

  SceneNode node() const {
    SceneNode node = from_;
    const Instances& a = from_.instances;
    const Instances& b = to_.instances;
    if (!a.xyz.same_as(b.xyz) || !a.xyz64.same_as(b.xyz64)) {
      // Far from the origin, float32 has no numbers between two steps.
      node.instances.xyz = {};
      node.instances.xyz64 = rows<double, 3>([&](std::uint32_t i, double share) {
        return local_position(a, i) + share * (local_position(b, i) - local_position(a, i));
      });
    }
    if (!a.xyzw.same_as(b.xyzw)) {
      node.instances.xyzw = rows<float, 4>([&](std::uint32_t i, double share) {
        const glm::quat q = glm::slerp(rotation_in(a, i), rotation_in(b, i), float(share));
        return glm::vec4(q.x, q.y, q.z, q.w);
      });
    }
    if (!a.scales.same_as(b.scales)) {
      node.instances.scales = rows<float, 3>([&](std::uint32_t i, double share) {
        return scale_in(a, i) + float(share) * (scale_in(b, i) - scale_in(a, i));
      });
    }
    if (!from_.vertices.same_as(to_.vertices) && from_.count > 0 && continues(0)) {
      node.vertices = vertices();
    }
    return node;
  }

 private:
  bool continues(std::uint32_t index) const {
    const glm::vec3 from = glm::sign(scale_in(from_.instances, index));
    return jumps_of(from_, index) == jumps_of(to_, index) &&
           from == glm::sign(scale_in(to_.instances, index));
  }

  /// `row(index, share)` for each instance.
  template <class T, int Width>
  Array<T> rows(auto row) const {
    constexpr std::size_t kInstancesAJob = 1 << 15;
    Buffer<T> all(std::size_t{Width} * from_.count);
    run_shares(from_.count, kInstancesAJob, [&](std::size_t first, std::size_t end) {
      for (auto i = static_cast<std::uint32_t>(first); i < end; ++i) {
        const auto numbers = row(i, continues(i) ? share_ : 0);
        for (int k = 0; k < Width; ++k) all[std::size_t{Width} * i + k] = numbers[k];
      }
    });
    return std::move(all).freeze();
  }

  Array<float> vertices() const {
    const Array<float>& from = vertices_of(from_);
    const Array<float>& to = vertices_of(to_);
    Buffer<float> all(from.size());
    const auto share = static_cast<float>(share_);
    for (std::size_t i = 0; i < from.size(); ++i) all[i] = from[i] + share * (to[i] - from[i]);
    return std::move(all).freeze();
  }

  const SceneNode& from_;
  const SceneNode& to_;
  double share_;
};

bool corresponds(const SceneNode& from, const SceneNode& to) {
  return from.serial == to.serial && from.count == to.count && from.geometry == to.geometry &&
         from.geometry.form != Form::contacts;
}

glm::vec3 turned(const glm::vec3& from, const glm::vec3& to, float share) {
  // No way round is shorter than another for one that is reversed.
  if (from == to || glm::dot(glm::normalize(from), glm::normalize(to)) < -0.999F) return from;
  return glm::normalize(glm::mix(glm::normalize(from), glm::normalize(to), share));
}

SceneLight moved_light(SceneLight light, const Light& to, double share) {
  auto values = std::make_shared<Light>(*light.values);
  values->position += share * (to.position - values->position);
  values->direction = turned(values->direction, to.direction, float(share));
  values->up = turned(values->up, to.up, float(share));
  light.values = std::move(values);
  return light;
}

}  // namespace

VersionPtr interpolate(const SceneVersion& before, const SceneVersion& after, double share,
                       double time) {
  auto between = std::make_shared<SceneVersion>(before);
  between->time = time;
  after.nodes.for_each_change(before.nodes, [&](Slot slot, const auto* from, const auto* to) {
    if (from == nullptr || to == nullptr || !corresponds(*from, *to)) return;
    between->nodes.set(slot, std::make_shared<const SceneNode>(Passage(*from, *to, share).node()));
  });
  after.lights.for_each_change(before.lights, [&](Slot slot, const auto* from, const auto* to) {
    if (from == nullptr || to == nullptr || from->name != to->name || from->parent != to->parent) {
      return;
    }
    between->lights.set(slot,
                        std::make_shared<const SceneLight>(moved_light(*from, *to->values, share)));
  });
  return between;
}

}  // namespace oriel
