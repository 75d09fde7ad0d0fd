#include "server/queries.hpp"

#include <fmt/format.h>

#include <utility>

#include "protocol/bodies.hpp"
#include "server/limits.hpp"

namespace oriel::server {

Names names_in(const Scene& scene, const QueryNames& query) {
  Names names;
  std::uint64_t bytes = 0;
  for (const std::uint32_t id : query.ids) {
    InstanceName name = scene.find_id(id).value_or(InstanceName{});
    bytes += sizeof name + name.node.size();
    if (bytes > kMaxNamesBytes) {
      throw Error(ErrorCode::limit_exceeded, "ids",
                  fmt::format("their names come to over {} MiB; ask for fewer at a time",
                              kMaxNamesBytes >> 20));
    }
    names.nodes.push_back(std::move(name.node));
    names.indices.push_back(name.index);
  }
  return names;
}

Location locate_in(const SceneVersion& version, const Locate& query) {
  if (query.id == 0) {
    const Bounds bounds = scene_bounds(version, query.world, LayerFilter::for_views());
    return {.low = to_point(bounds.low), .high = to_point(bounds.high)};
  }
  const Rider body = instance_with_id(version, query.id, "id");
  const Transform pose = rigid_pose(version, body);
  const Bounds bounds = body_bounds(version, *body.node, body.index);
  return {.node = body.node->name,
          .index = body.index,
          .position = to_point(pose.position),
          .local = to_point((to_vector(query.point) - pose.position) * pose.linear),
          .low = to_point(bounds.low),
          .high = to_point(bounds.high)};
}

}  // namespace oriel::server
