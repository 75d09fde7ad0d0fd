#include "renderer/effects/global_light.hpp"

#include <glad/gl.h>

#include <algorithm>
#include <cmath>

#include "renderer/effects/sky_axes.hpp"
#include "renderer/lighting/shading_inputs.hpp"
#include "schemas/light.hpp"

namespace oriel {
namespace {

/// A live view gathers as a capture does once nothing has changed for so many seconds.
constexpr double kRestSeconds = 0.25;
constexpr std::chrono::seconds kLongestIdleLattice{10};
/// About so many squares along the side of a square picture send rays; fewer in a hurry.
constexpr double kSquaresAcross = 600;
/// A smaller picture has a smaller pattern, which blurs it less.
constexpr int kFewPixels = 160 * 160;

Settings lighting_of(const Settings& settings) {
  Settings lighting;
  lighting.sun = settings.sun;
  lighting.shadows.enabled = settings.shadows.enabled;
  lighting.lights = settings.lights;
  lighting.environment = settings.environment;
  if (settings.background.mode == BackgroundMode::image)
    lighting.background.mode = BackgroundMode::image;
  lighting.sky = settings.sky;
  lighting.clouds = settings.clouds;
  lighting.materials = settings.materials;
  lighting.wind = settings.wind;
  if (settings.wind.damping > 0) {
    lighting.wetness = settings.wetness;
    lighting.snow_cover = settings.snow_cover;
  }
  lighting.tone.exposure = settings.tone.exposure;
  lighting.global_illumination = settings.global_illumination;
  return lighting;
}

bool has_fading_lights(const SceneVersion& version) {
  bool found = false;
  version.lights.for_each([&](Slot, const SceneLight& item) {
    const Light& light = *item.values;
    found |= light.enabled && light.fade_distance + light.shadow_distance > 0;
  });
  return found;
}

int axis_count(const Settings& settings) {
  return (settings.global_illumination.axes + 63) / 64 * 64;
}

}  // namespace

void GlobalLight::apply(const Stage& stage, const Work& work, bool blended) {
  Kept& kept =
      kept_.try_emplace(stage.job.view, Kept{{device_, view_buffer_, block_}}).first->second;
  kept.used = Clock::now();
  std::optional<CarriedLight>& carried = kept.carried[blended ? 1 : 0];
  const bool hurried = stage.history != nullptr && stage.history->still_time < kRestSeconds;
  if (!hurried) {
    carried.reset();
    gather(kept, stage, work, false).bind();
    return;
  }

  stage.history->unsettled = true;
  if (carried && !carried->reaches(stage)) carried.reset();
  std::optional<GatheredLight> earlier;
  if (carried) {
    earlier.emplace(carried->carry(stage));
    if (!carried->is_spent()) {
      earlier->bind();
      work.timer.mark("global illumination");
      return;
    }
  }
  const GatheredLight fresh = gather(kept, stage, work, true);
  if (!carried) carried.emplace(fresh.light.size());
  const LatticePlace& finest = kept.plan.front();
  carried->keep(stage, fresh, earlier ? &earlier->light : nullptr,
                finest.cell * glsl::kBrickSide * glm::length(glm::dvec3(finest.bricks)));
}

GatheredLight GlobalLight::gather(Kept& kept, const Stage& stage, const Work& work, bool hurried) {
  const double across = std::sqrt(stage.size().x * stage.size().y) / kSquaresAcross;
  const int side = std::max(static_cast<int>(std::lround(across * (hurried ? 2.5 : 1))), 1);
  const glm::ivec2 squares = (stage.size() + side - 1) / side;
  const auto textures = [&](unsigned turn) -> GatheredLight {
    return {stage.texture("gathering surfaces", gl::Format::rgba32ui, squares, turn),
            stage.texture("gathered light", gl::Format::rgba32ui, squares, turn)};
  };
  const int period = stage.size().x * stage.size().y < kFewPixels ? 4 : 8;
  const int rays = axis_count(stage.settings) / (period * period);

  for (int camera = 0; camera < stage.cameras; ++camera) {
    prepare(kept, stage, work, camera, hurried);
    work.timer.mark("lattice");
    device_.programs().use({"effects/lattice/gather.comp"},
                           gl::Options(work.lighting).set("LENS", stage.lens));
    glUniform1i(0, camera);
    glUniform4i(1, side, hurried ? (rays + 1) / 2 : rays, hurried ? 1 : 16 / period,
                kept.lattice.light_word());
    glUniform1i(2, period);
    textures(0).surfaces.bind_image(0);
    textures(0).light.bind_image(1);
    const glm::ivec2 tile = period * glm::ivec2(8, 4);
    gl::dispatch((squares + tile - 1) / tile * tile, {8, 4}, 1);
    gl::barrier();
    work.timer.mark("global illumination");
  }

  stage.use("lattice/smooth");
  for (int axis = 0; axis < 2; ++axis) {
    textures(axis).bind();
    glUniform2i(1, 1 - axis, axis);
    glUniform1i(2, period);
    stage.run({&textures(1 - axis).surfaces, &textures(1 - axis).light});
  }
  textures(0).bind();
  stage.use("lattice/widen");
  stage.run({&textures(1).light});
  work.timer.mark("global illumination");
  return {textures(0).surfaces, textures(1).light};
}

void GlobalLight::bind_axes(const Settings& lighting) {
  Settings sky;
  sky.environment = lighting.environment;
  sky.background = lighting.background;
  sky.global_illumination = lighting.global_illumination;
  if (axis_settings_ != sky) {
    const glm::mat3 frame(shading_block(sky, nullptr).environment_axes);
    axes_.assign(sky_axes(sky, frame, axis_count(sky)));
    axis_settings_ = sky;
  }
  axes_.bind(glsl::kSkyAxisUnit);
}

void GlobalLight::prepare(Kept& kept, const Stage& stage, const Work& work, int camera,
                          bool hurried) {
  const RenderJob& job = stage.job;
  Content content{work.features, job.scene,  stage.strips[camera].camera.world,
                  job.layers,    job.hidden, lighting_of(stage.settings)};
  if (has_fading_lights(*job.version)) content.eye = eye_of(stage.views[camera]);
  bind_axes(content.settings);
  const Selection& selection = stage.views.selection(camera);
  const int pixels = std::max(stage.size().x, stage.size().y);
  LatticePlan plan = plan_lattice(
      work.scene.instances(), selection, work.scene.extent(content.world, job.layers),
      stage.views[camera],
      std::min(stage.settings.global_illumination.resolution, std::max(pixels / 2, 8)));
  if (kept.content == content && kept.version.lock() == job.version && kept.plan == plan &&
      (hurried || !kept.hurried)) {
    kept.lattice.bind();
    return;
  }

  kept.content.reset();
  kept.lattice.draw(plan, {stage.settings, work.scene, work.features, content.world, selection,
                           work.rasterizer, work.lighting, content.eye, hurried});
  work.views.upload();
  kept.hurried = hurried;
  kept.plan = std::move(plan);
  kept.version = job.version;
  kept.content = std::move(content);
}

void GlobalLight::trim() {
  std::erase_if(kept_, [now = Clock::now()](const auto& entry) {
    return now - entry.second.used > kLongestIdleLattice;
  });
  if (kept_.empty()) axis_settings_.reset();
}

}  // namespace oriel
