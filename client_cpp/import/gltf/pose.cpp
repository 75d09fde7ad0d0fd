#include "client_cpp/import/gltf/pose.hpp"

#include <fmt/core.h>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

namespace oriel::gltf {
namespace {

void add_targets(Array<float>& values, std::size_t width, const std::string& name,
                 const Attributes& attributes, std::span<const double> weights) {
  if (values.empty()) return;
  std::vector<float> sum;
  for (std::size_t target = 0; target < weights.size(); ++target) {
    if (weights[target] == 0) continue;
    const Array<float> offsets = attributes.read_target(target, name);
    if (sum.empty()) sum.assign(values.begin(), values.end());
    for (std::size_t i = 0; i < offsets.size(); ++i) {
      sum[i / 3 * width + i % 3] += static_cast<float>(weights[target]) * offsets[i];
    }
  }
  if (!sum.empty()) values = Array<float>(std::move(sum));
}

/// The sum of a vertex's joints, times their weights.
class Blender {
 public:
  Blender(const Attributes& attributes, std::span<const Transform> joints)
      : place_(attributes.place()), joints_(joints) {
    for (int set = 0; attributes.has(fmt::format("JOINTS_{}", set)); ++set) {
      const std::string weights = fmt::format("WEIGHTS_{}", set);
      if (!attributes.has(weights)) damaged(place_, "has no " + weights);
      sets_.emplace_back(attributes.read(fmt::format("JOINTS_{}", set), 4),
                         attributes.read(weights, 4));
    }
  }

  Transform at(std::size_t vertex) const {
    Transform sum{glm::dmat3(0)};
    double total = 0;
    for (const auto& [joints, weights] : sets_) {
      for (std::size_t i = 4 * vertex; i < 4 * vertex + 4; ++i) {
        const double weight = weights[i];
        if (weight == 0) continue;
        if (!(joints[i] >= 0 && joints[i] < static_cast<double>(joints_.size()))) {
          damaged(place_,
                  fmt::format("uses joint {}, but its skin has {}", joints[i], joints_.size()));
        }
        const Transform& joint = joints_[static_cast<std::size_t>(joints[i])];
        sum.linear += weight * joint.linear;
        sum.position += weight * joint.position;
        total += weight;
      }
    }
    // Quantised weights do not quite add up to 1.
    return total == 0 ? Transform() : Transform{sum.linear / total, sum.position / total};
  }

 private:
  const std::string& place_;
  std::span<const Transform> joints_;
  std::vector<std::pair<Array<float>, Array<float>>> sets_;
};

void append(std::vector<float>& numbers, const glm::vec3& vector) {
  numbers.insert(numbers.end(), {vector.x, vector.y, vector.z});
}

glm::dvec3 unit_or_zero(const glm::dvec3& vector) {
  return vector == glm::dvec3(0) ? vector : glm::normalize(vector);
}

}  // namespace

void morph(MeshData& mesh, const Attributes& attributes, std::span<const double> weights) {
  if (weights.empty() || attributes.target_count() == 0) return;
  if (weights.size() != attributes.target_count()) {
    damaged(attributes.place(), fmt::format("has {} morph targets, but {} weights",
                                            attributes.target_count(), weights.size()));
  }
  add_targets(mesh.vertices, 3, "POSITION", attributes, weights);
  add_targets(mesh.normals, 3, "NORMAL", attributes, weights);
  add_targets(mesh.tangents, 4, "TANGENT", attributes, weights);
}

void skin(MeshData& mesh, const Attributes& attributes, std::span<const Transform> joints) {
  const Blender blender(attributes, joints);
  std::vector<float> positions, normals, tangents;
  std::vector<bool> mirrored;
  for (std::size_t vertex = 0; vertex < mesh.vertices.size() / 3; ++vertex) {
    const auto [m, offset] = blender.at(vertex);
    const auto row = [&](const Array<float>& array, std::size_t width) {
      return glm::dvec3(glm::make_vec3(&array[vertex * width]));
    };
    mirrored.push_back(glm::determinant(m) < 0);
    const float sign = mirrored.back() ? -1 : 1;
    append(positions, m * row(mesh.vertices, 3) + offset);
    if (!mesh.normals.empty()) {
      const glm::dmat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                                 glm::cross(m[0], m[1]));
      append(normals, double{sign} * unit_or_zero(cofactors * row(mesh.normals, 3)));
    }
    if (!mesh.tangents.empty()) {
      append(tangents, unit_or_zero(m * row(mesh.tangents, 4)));
      tangents.push_back(sign * mesh.tangents[4 * vertex + 3]);
    }
  }
  mesh.vertices = Array<float>(std::move(positions));
  mesh.normals = Array<float>(std::move(normals));
  mesh.tangents = Array<float>(std::move(tangents));

  std::vector<std::uint32_t> faces(mesh.faces.begin(), mesh.faces.end());
  for (std::size_t i = 0; i < faces.size(); i += 3) {
    if (mirrored[faces[i]]) std::swap(faces[i + 1], faces[i + 2]);
  }
  mesh.faces = Indices(std::move(faces));
}

std::vector<Transform> joint_transforms(const Document& document, const Views& views,
                                        std::size_t skin, std::span<const Transform> nodes) {
  const tinygltf::Skin& source = document.skins[skin];
  std::vector<Transform> joints;
  for (const int node : source.joints) joints.push_back(nodes[node]);
  if (source.inverseBindMatrices < 0) return joints;

  const Array<float> binds = load_accessor(document, views, source.inverseBindMatrices).floats(16);
  if (binds.size() < 16 * joints.size()) {
    damaged(place_of("skins", skin), "has fewer inverse bind matrices than joints");
  }
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const glm::dmat4 bind(glm::make_mat4(&binds[16 * i]));
    joints[i] = joints[i] * Transform{glm::dmat3(bind), glm::dvec3(bind[3])};
  }
  return joints;
}

}  // namespace oriel::gltf
