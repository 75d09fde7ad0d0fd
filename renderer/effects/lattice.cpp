#include "renderer/effects/lattice.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <utility>

#include "renderer/effects/stage.hpp"

namespace oriel {
namespace {

/// A mesh's levels of detail may be off by so many cells.
constexpr float kLatticeLodError = 0.15F;
/// Of a level's longest side: the width over which it gives way to the next.
constexpr float kLevelFade = 0.1F;

/// A ray through each row of centres along an axis.
glsl::View view_along(const LatticePlace& place, int axis, std::uint32_t world) {
  const glm::uvec3 cells(place.bricks * glsl::kBrickSide);
  const int right = (axis + 1) % 3;
  const int down = (axis + 2) % 3;
  Camera camera{.projection = Projection::orthographic,
                .width = cells[right],
                .height = cells[down],
                .K = {1 / place.cell, 0, 0, 0, 1 / place.cell, 0, 0, 0, 1},
                .world = world};
  for (int row = 0; row < 3; ++row) {
    const std::array<double, 4> values{row == right ? 1.0 : 0.0, row == down ? 1.0 : 0.0,
                                       row == axis ? 1.0 : 0.0,
                                       place.corner[row] + place.cell * (row == axis ? -0.5 : 0.5)};
    std::ranges::copy(values, &camera.world_from_camera[4 * static_cast<std::size_t>(row)]);
  }
  camera.near = 0;
  camera.far = place.cell * (cells[axis] + 1);
  return make_view(camera, {}, kLatticeLodError);
}

}  // namespace

void Lattice::draw(const LatticePlan& plan, const Work& work) {
  erase();
  place(plan, work);
  gl::Texture no_target("none", gl::Format::r32ui);
  RasterPass pass{glsl::kLatticePass, work.scene, work.features, views_, no_target};
  pass.program = "effects/lattice/draw.comp";
  work.features.all.add_shading_options(pass.options);
  work.rasterizer.draw(pass);

  device_.programs().use({"effects/lattice/gaps.comp"});
  glUniform1i(0, brick_count_);
  gl::dispatch({brick_count_, 1}, {64, 1}, 1);
  gl::barrier();
  is_listed_ = true;
  light(work);
}

void Lattice::bind() const {
  block_buffer_.assign(std::span(&block_, 1));
  block_buffer_.bind_uniform(glsl::kLatticeBlock, 0, sizeof block_);
  words_.bind_image(glsl::kLatticeImage);
  words_.bind(glsl::kLatticeUnit);
}

void Lattice::erase() {
  if (!std::exchange(is_listed_, false)) {
    brick_capacity_ = 0;
    return;
  }
  bind();
  device_.programs().use({"effects/lattice/clear.comp"});
  run_over_sides();
}

void Lattice::place(const LatticePlan& plan, const Work& work) {
  const CellAndOffset origin(plan.front().corner);
  block_.cell = origin.cell;
  block_.offset = origin.offset;
  block_.exposure = work.settings.tone.exposure;
  block_.eye = work.eye ? *work.eye - plan.front().corner : glm::dvec3(0);
  block_.level_count = 0;
  brick_count_ = 0;
  views_.clear();
  for (const LatticePlace& place : plan) {
    const glm::vec3 cells(place.bricks * glsl::kBrickSide);
    const float fade = kLevelFade * std::max({cells.x, cells.y, cells.z});
    block_.levels[block_.level_count++] = {
        .corner = place.corner - plan.front().corner,
        .cell = static_cast<float>(place.cell),
        .bricks = {place.bricks, brick_count_},
        .sure_low = glm::mix(glm::vec3(-1e30F), glm::vec3(1 + fade), place.cut_below),
        .fade = fade,
        .sure_high = glm::mix(glm::vec3(1e30F), cells - 1.0F - fade, place.cut_above)};
    brick_count_ += place.bricks.x * place.bricks.y * place.bricks.z;
    for (int axis = 0; axis < 3; ++axis)
      views_.add(view_along(place, axis, work.world), work.selection);
  }
  views_.upload();

  if (brick_count_ > brick_capacity_) {
    brick_capacity_ = brick_count_ + brick_count_ / 8;
    const int sides = 6 * glsl::kBrickCells * brick_capacity_;
    block_.gaps = glsl::kLatticeHeadWords + brick_capacity_;
    block_.cells = block_.gaps + brick_capacity_;
    block_.sides = block_.cells + glsl::kBrickCells * brick_capacity_;
    block_.list = block_.sides + glsl::kSideWords * sides;
    words_.reserve(sizeof(std::uint32_t) * (block_.list + sides));
    words_.buffer().fill(0, 0, sizeof(std::uint32_t) * block_.list);
    gl::barrier();
  }
  bind();
}

void Lattice::light(const Work& work) {
  device_.programs().use({"effects/lattice/direct.comp"}, work.lighting);
  run_over_sides();
  light_word_ = glsl::kGlowWord;
  for (int left = work.settings.global_illumination.bounces; left-- > 0;) {
    device_.programs().use({"effects/lattice/bounce.comp"}, work.lighting);
    const int read = std::exchange(light_word_, glsl::kLightWord + left % 2);
    // Light that has yet to bounce again is averaged again.
    glUniform3i(0, read, light_word_, (left == 0 ? 2 : 1) * (work.hurried ? 2 : 4));
    run_over_sides();
  }
}

void Lattice::run_over_sides() const {
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, words_.buffer().id());
  glDispatchComputeIndirect(0);
  gl::barrier();
}

}  // namespace oriel
