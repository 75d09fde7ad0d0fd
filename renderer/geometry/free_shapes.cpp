#include "renderer/geometry/free_shapes.hpp"

#include <array>
#include <cstring>

#include "protocol/transforms.hpp"
#include "renderer/geometry/cells.hpp"
#include "renderer/geometry/instance_rows.hpp"

namespace oriel {

void place_free_shapes(const Instances& poses, glm::vec3 half_size, float radius,
                       std::span<glsl::Instance> records, std::uint32_t first, std::uint32_t end) {
  // A copy, which the compiler knows that no record overlaps.
  const Instances own = poses;  // NOLINT(performance-unnecessary-copy-initialization)
  for (; first < end; first += 4) {
    FourByFour quaternions;
    FourByFour centers;
    std::array<glsl::Instance*, 4> placed{};
    for (std::uint32_t k = 0; k < 4; ++k) {
      // The last is repeated to make up four.
      const std::uint32_t i = std::min(first + k, end - 1);
      std::memcpy(&quaternions[k], local_quaternion(own, i), sizeof(Four));
      const CellAndOffset origin(local_position(own, i));
      centers[k] = Four{origin.offset.x, origin.offset.y, origin.offset.z, radius};
      placed[k] = &records[i];
      write_row(*placed[k], 0, centers[k]);
      placed[k]->cell = origin.cell;
      placed[k]->flags &= ~glsl::kMirrored;
    }
    const auto columns = rotation_columns(transposed(quaternions));
    const FourByFour origins = transposed(centers);
    for (int axis = 0; axis < 3; ++axis) {
      const auto [x, y, z] = columns[axis];
      const float size = half_size[axis];
      const FourByFour rows = transposed({x * size, y * size, z * size, origins[axis]});
      for (std::size_t k = 0; k < 4; ++k) write_row(*placed[k], 2 + axis, rows[k]);
    }
  }
}

}  // namespace oriel
