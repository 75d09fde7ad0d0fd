#pragma once

#include "client_cpp/visuals.hpp"
#include "protocol/scene_version.hpp"
#include "protocol/step.hpp"

namespace oriel::inline client {

/// Fills in the update's heights from `given.heights`, for a node that is a height map.
void read_heights(const NodeArrays& given, const SceneNode& node, UpdateNode& update);

/// From a grid of the height map's own shape.
Array<float> read_height_map_scalars(const ArrayView& scalars, const SceneNode& node);

}  // namespace oriel::inline client
