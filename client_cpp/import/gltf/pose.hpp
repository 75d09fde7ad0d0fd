#pragma once

#include <span>
#include <vector>

#include "client_cpp/import/gltf/attributes.hpp"
#include "protocol/transforms.hpp"

// Both of these change a mesh's positions, normals and tangents.

namespace oriel::gltf {

/// Adds the morph targets, times their weights.
void morph(MeshData& mesh, const Attributes& attributes, std::span<const double> weights);

/// Moves each vertex by its joints, each of which leads from the mesh's frame to the scene's.
void skin(MeshData& mesh, const Attributes& attributes, std::span<const Transform> joints);

/// For each joint of a skin, its node's transform times its inverse bind matrix.
std::vector<Transform> joint_transforms(const Document& document, const Views& views,
                                        std::size_t skin, std::span<const Transform> nodes);

}  // namespace oriel::gltf
