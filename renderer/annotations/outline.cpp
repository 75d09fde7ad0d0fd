#include "renderer/annotations/outline.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "renderer/annotations/records.hpp"
#include "schemas/material.hpp"

namespace oriel {
namespace {

/// Orange, as display bytes.
constexpr std::uint32_t kSelectionColor = 0x14a0ff;
constexpr int kWidestSelection = 3;

int selection_width(int picture_height, float pixel_scale) {
  const float shown =
      static_cast<float>(picture_height) < 1000 * pixel_scale ? 2 : kWidestSelection;
  return std::clamp(static_cast<int>(std::lround(shown * pixel_scale)), 1, kWidestSelection);
}

/// Those views show values, which a material's outline would falsify.
bool shows_material_outlines(const Settings& settings) {
  return settings.debug.view == DebugView::none &&
         settings.materials.debug_view == MaterialView::none;
}

}  // namespace

int outline_reach(const RenderJob& job) {
  int reach = job.selected.empty() ? 0 : kWidestSelection;
  if (!shows_material_outlines(job.settings)) return reach;
  job.version->materials.for_each([&](Slot, const SceneMaterial& material) {
    if (material.values->stencil_mode != StencilMode::outline) return;
    reach = std::max(reach, material.values->outline_width);
  });
  return reach;
}

OutlineSeeds::Textures::Textures(glm::ivec2 size)
    : seeds("outline seeds", gl::Format::r32ui, size),
      reaches("outline reaches", gl::Format::r32ui,
              (size + glsl::kOutlineBlock - 1) / glsl::kOutlineBlock) {}

void OutlineSeeds::find(gl::Device& device, ScreenPass& screen, const RenderJob& job,
                        const ViewList& views, int cameras, int picture_height,
                        const gl::Options& options) {
  std::vector<std::uint32_t> ids{static_cast<std::uint32_t>(job.selected.size())};
  ids.insert(ids.end(), job.selected.begin(), job.selected.end());
  std::sort(ids.begin() + 1, ids.end());
  selected_.assign(ids);
  selected_.bind(glsl::kSelectedUnit);

  const glm::ivec2 size = views[0].size;
  Textures& textures = textures_.get([&](auto& set) { return set.seeds.size() == size; }, size);
  textures.seeds.reserve(cameras);
  textures.reaches.reserve(cameras);
  device.clear(textures.reaches, 0, cameras);
  gl::barrier();
  textures.reaches.bind_image(glsl::kReachImage);
  screen.use("annotations/seeds.pass.glsl", options);
  glUniform1ui(1, kSelectionColor | selection_width(picture_height, job.pixel_scale) << 24);
  glUniform1f(2, shows_material_outlines(job.settings) ? std::min(job.pixel_scale, 1.0F) : 0);
  screen.run(views, 0, cameras, {&textures.seeds});
  gl::barrier();
  textures.seeds.bind(glsl::kSeedUnit);
  textures.reaches.bind(glsl::kReachUnit);
}

}  // namespace oriel
