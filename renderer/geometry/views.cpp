#include "renderer/geometry/views.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "protocol/lens.hpp"
#include "renderer/geometry/cells.hpp"

namespace oriel {

glm::vec2 sample_offset(int index, int count) {
  // The row of the sample in each column. Four is the usual rotated grid.
  static constexpr std::array<std::string_view, glsl::kMaxSamples> kRows{
      "0", "01", "120", "2031", "13024", "142503", "2513604", "36147250"};
  const glm::vec2 place(index, kRows.at(count - 1)[index] - '0');
  return (place + 0.5F) / static_cast<float>(count) - 0.5F;
}

glsl::View make_view(const Camera& camera, glm::vec2 sample, float lod_error) {
  const auto column = [&pose = camera.world_from_camera](int i) {
    return glm::dvec3(pose[i], pose[4 + i], pose[8 + i]);
  };
  const glm::dvec3 right = column(0);
  const glm::dvec3 down = column(1);
  const glm::dvec3 forward = column(2);
  const CellAndOffset eye(column(3));
  const double fx = camera.K[0];
  const double skew = camera.K[1];
  const double fy = camera.K[4];
  const bool orthographic = camera.projection == Projection::orthographic;
  // Far enough to be no limit, and near enough for sums and products to stay finite.
  const double far = std::min(camera.far, orthographic ? camera.near + 1e12 : 1e30);

  glsl::View view{.forward = forward,
                  .orthographic = orthographic ? 1.0F : 0.0F,
                  .near = static_cast<float>(camera.near),
                  .far = static_cast<float>(far),
                  .lod_scale = lod_error / static_cast<float>(std::max(fx, fy)),
                  .cell = eye.cell,
                  .offset = eye.offset,
                  .size = {camera.width, camera.height},
                  .jitter = sample,
                  .world = static_cast<int>(camera.world),
                  .skipped_instance = ~0U,
                  .anisotropy = 1};
  if (has_lens(camera)) {
    view.row_x = glm::vec4(view.ray_x = right, 0);
    view.row_y = glm::vec4(view.ray_y = down, 0);
    view.row_w = glm::vec4(view.ray_0 = forward, 0);
    return view;
  }

  const double cx = camera.K[2] - sample.x;
  const double cy = camera.K[5] - sample.y;
  const glm::dvec4 row_w = orthographic ? glm::dvec4(0, 0, 0, 1) : glm::dvec4(forward, 0);
  const glm::dvec4 row_x = glm::dvec4(fx * right + skew * down, 0) + cx * row_w;
  const glm::dvec4 row_y = glm::dvec4(fy * down, 0) + cy * row_w;
  const glm::dvec3 ray_x = right / fx;
  const glm::dvec3 ray_y = (down - skew * ray_x) / fy;
  view.row_x = row_x;
  view.row_y = row_y;
  view.row_w = row_w;
  view.ray_x = ray_x;
  view.ray_y = ray_y;
  view.ray_0 = glm::dvec3(row_w) - cx * ray_x - cy * ray_y;
  const std::array sides{row_x + 0.5 * row_w, (camera.width - 0.5) * row_w - row_x,
                         row_y + 0.5 * row_w, (camera.height - 0.5) * row_w - row_y};
  for (int i = 0; i < 4; ++i) view.sides[i] = sides[i] / glm::length(glm::dvec3(sides[i]));

  // Either way the depth buffer is near 0 where a float's precision is needed: near / t falls from
  // 1, and an orthographic depth rises from 0.
  view.depth_scale = orthographic ? static_cast<float>(1 / (far - camera.near)) : 0;
  view.depth_bias = orthographic ? -view.near * view.depth_scale : view.near;
  return view;
}

}  // namespace oriel
