#pragma once

#include <cstdint>
#include <string>

#include "client_cpp/import/gltf/accessor.hpp"

namespace oriel::gltf {

/// Vertex numbers.
using Indices = Array<std::uint32_t>;

/// 0, 1, 2, and so on.
Indices in_order(std::size_t count);

/// 1 for points, 2 for lines and 3 for triangles. Throws with `place` for an unknown mode.
std::size_t corner_count(int mode, const std::string& place);

/// Strips, fans and loops as separate lines or triangles, without the triangles that only join two
/// strips. Throws with `place` for a list that ends within a line or a triangle.
Indices separate(const Indices& indices, int mode, const std::string& place);

/// The vertices that `faces` uses, which is renumbered to count only those. Primitives often share
/// one large accessor, and each would otherwise carry all of it.
Rows keep_used(Indices& faces, std::size_t vertex_count);

}  // namespace oriel::gltf
