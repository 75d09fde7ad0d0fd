#pragma once

#include <span>
#include <vector>

#include "client_cpp/import/gltf/primitive.hpp"

// Points and lines are drawn as small spheres and thin cylinders.

namespace oriel::gltf {

/// A primitive, and the transform to the scene's frame for each time that it is drawn.
struct Placed {
  const PrimitiveData* data = nullptr;
  std::vector<Transform> copies;
};

/// The diagonal of the box around them all; 1 if that is 0.
double extent_of(std::span<const Placed> primitives);

/// Gives a node the shape and the instances, in the scene's frame, for these points or lines. No
/// node's scale then stretches them.
void draw_marks(ModelNode& node, const Placed& placed, double extent);

}  // namespace oriel::gltf
