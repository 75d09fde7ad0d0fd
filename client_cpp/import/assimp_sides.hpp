#pragma once

#include <assimp/matrix4x4.h>

#include <set>
#include <span>
#include <vector>

struct aiScene;

namespace oriel {

/// SketchUp and others export a sheet with two colours as two faces, back to back, which flicker
/// unless each is seen only from its front. Gives the scene's materials that are used so.
/// `uses` has the matrices that place each mesh.
std::set<unsigned> back_to_back_materials(const aiScene& scene,
                                          std::span<const std::vector<aiMatrix4x4>> uses);

}  // namespace oriel
