#include "client_cpp/import/gltf/attributes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/checks.hpp"
#include "protocol/limits.hpp"

namespace oriel::gltf {

Attributes::Attributes(const Document& document, const Views& views,
                       const tinygltf::Primitive& primitive, std::string place)
    : document_(document), views_(views), primitive_(primitive), place_(std::move(place)) {
  if (const Properties draco(primitive.extensions, "KHR_draco_mesh_compression", place_); draco) {
    if (corner_count(primitive.mode, place_) != 3) damaged(draco.place(), "holds only triangles");
    draco_ = decode_draco(draco, views);
  }
  vertex_count_ = find("POSITION").count;
  check_limit(vertex_count_, kMaxMeshVertices, "vertices", place_.c_str());
}

Indices Attributes::corners() const {
  Indices indices;
  if (draco_) {
    indices = draco_->faces;
  } else if (primitive_.indices >= 0) {
    indices = load_accessor(document_, views_, primitive_.indices).indices();
  } else {
    indices = in_order(vertex_count_);
  }
  std::uint32_t highest = 0;
  for (const std::uint32_t index : indices) highest = std::max(highest, index);
  if (!indices.empty() && highest >= vertex_count_) {
    damaged(place_, fmt::format("uses vertex {}, but has {} vertices", highest, vertex_count_));
  }
  return draco_ ? indices : separate(indices, primitive_.mode, place_);
}

Accessor Attributes::find(const std::string& name) const {
  const int index = primitive_.attributes.at(name);
  if (!draco_ || !draco_->attributes.contains(name)) return load_accessor(document_, views_, index);
  Accessor accessor = draco_->attributes.at(name);
  accessor.normalized = document_.accessors[index].normalized;
  return accessor;
}

Array<float> Attributes::read_rows(const Accessor& accessor, std::size_t width,
                                   std::size_t least_width) const {
  if (accessor.count != vertex_count_) {
    damaged(accessor.place, fmt::format("has {} rows, but {} has {} vertices", accessor.count,
                                        place_, vertex_count_));
  }
  return accessor.floats(width, rows_, least_width);
}

Array<float> Attributes::read(const std::string& name, std::size_t width,
                              std::size_t least_width) const {
  return has(name) ? read_rows(find(name), width, least_width) : Array<float>();
}

Array<float> Attributes::read_target(std::size_t target, const std::string& name) const {
  const std::map<std::string, int>& accessors = primitive_.targets[target];
  if (!accessors.contains(name)) return {};
  return read_rows(load_accessor(document_, views_, accessors.at(name)), 3, 0);
}

}  // namespace oriel::gltf
