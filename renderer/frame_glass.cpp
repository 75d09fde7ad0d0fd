// The parts of a frame that only glass needs.
#include <fmt/core.h>

#include "protocol/error.hpp"
#include "protocol/text.hpp"
#include "renderer/frame.hpp"

namespace oriel {
namespace {

bool is_traced(const RenderJob& job, const SceneFeatures& features) {
  return job.settings.geometry_refraction.enabled && features.has(Features::kTransmission) &&
         job.settings.materials.debug_view == MaterialView::none &&
         (job.channels.has(Channel::color) || job.channels.has(Channel::linear));
}

glsl::GlassInputs glass_inputs_of(const RenderJob& job) {
  const Settings& settings = job.settings;
  const GeometryRefractionSettings& traced = settings.geometry_refraction;
  const bool smoothed =
      settings.msaa.samples > 1 || settings.taa.enabled || settings.supersampling.enabled;
  return {.sun_spread = std::tan(glm::radians(settings.sun.angular_diameter / 2)),
          .shadow_rays = settings.shadows.smooth ? 4 : 1,
          .shift = settings.refraction.strength *
                   glm::vec2(0.1F, settings.refraction.max_pixels * job.pixel_scale),
          .relative_error = traced.relative_error,
          .absolute_error = traced.absolute_error,
          .min_samples = traced.adaptive ? static_cast<float>(traced.min_samples) : 3e38F,
          .max_bounces = traced.max_bounces,
          .seed = static_cast<std::uint32_t>(traced.seed),
          .low_discrepancy = traced.low_discrepancy ? 1U : 0U,
          .pixel_spread = smoothed ? 1.0F : 0.0F,
          .parts = traced.branches,
          .to_center = -sample_offset(0, settings.msaa.samples)};
}

/// 0 for none, or else as shaders/glass/shadows.glsl has it.
int ray_shadows(const LightFeatures& lights, const SceneFeatures& features) {
  if (!lights.has_shadows() || !features.has(Features::kTransmission)) return 0;
  const Features& casters = features.see_through;
  return casters.has(Features::kPatternedMeshes) || casters.has(Features::kPatternedShapes) ? 2 : 1;
}

void refuse_crowding(const RenderJob& job, const InstanceTable& table,
                     const glsl::TraceReport& report) {
  // A live view shows the pixels in which that happens farther on.
  const bool at_eye = report.crowding_eye != ~0U;
  if (!at_eye && (job.view != 0 || report.crowding_path == ~0U)) return;
  const std::uint32_t record = at_eye ? report.crowding_eye : report.crowding_path;
  job.version->nodes.for_each([&](Slot slot, const SceneNode& node) {
    if (record - table.run_of(slot).first >= table.run_of(slot).count) return;
    throw Error(ErrorCode::limit_exceeded, "geometry_refraction",
                fmt::format("with the node {}, more than {} solids of glass overlap {}",
                            in_quotes(node.name), glsl::kMostMedia,
                            at_eye ? "around the camera" : "in one place"));
  });
}

}  // namespace

bool FramePasses::request_trees(const RenderJob& job, DeviceScene& scene) {
  const SceneFeatures features = scene.instances().features(job.layers);
  const bool traced = is_traced(job, features);
  if (!traced && ray_shadows({*job.version, job.settings}, features) == 0) return true;
  return scene.trees().request(
      {job, scene.instances(), resources_.meshes, resources_.workshop, traced});
}

void FramePasses::begin_glass(const RenderJob& job, const SceneFeatures& features) {
  tracer_.begin(job, is_traced(job, features));
  glass_status_ = {};
}

GlassStatus FramePasses::bind_glass(const Group& group, bool traced, gl::Options& options) {
  const int shadows = ray_shadows(lighting_.features(), group.features);
  glsl::GlassInputs inputs = glass_inputs_of(group.job);
  GlassStatus status;
  if (traced || shadows != 0) {
    std::set<std::int32_t> worlds;
    for (const Strip& strip : group.strips) worlds.insert(static_cast<int>(strip.camera.world));
    status = group.scene.trees().update(
        {group.job, group.scene.instances(), resources_.meshes, resources_.workshop, traced},
        worlds, inputs);
  }
  // Even a shader that reads none of it may count the block as active.
  if (group.features.has(Features::kTransmission) || glass_inputs_.size() == 0) {
    glass_inputs_.assign(std::span(&inputs, 1));
  }
  glass_inputs_.bind_uniform(glsl::kGlassBlock, 0, sizeof inputs);
  options.set("RAY_SHADOWS", shadows);
  return status;
}

void FramePasses::add_glass_options(const Group& group, bool backdrop, gl::Options& options) {
  const bool traced = tracer_.active() && aside_ == Aside::none && !backdrop;
  bind_glass(group, traced, options);
  options.set("TRACED_GLASS", traced)
      .set("REFRACTION", group.features.has(Features::kRefraction) && !traced && !backdrop);
}

bool FramePasses::trace_glass(const Group& group) {
  const Settings& settings = group.job.settings;
  std::vector<Strip> strips;
  views_.clear();
  for (const Strip& strip : group.strips) {
    const Camera& camera = group.job.cameras[strip.camera_index];
    strips.push_back({strip.camera_index, camera});
    glsl::View view = make_view(camera, {}, 0);
    view.anisotropy = static_cast<float>(settings.textures.anisotropy);
    views_.add(view, selections_.at(camera.world));
  }
  views_.upload();
  Group whole = group;
  whole.strips = strips;
  choose_targets(whole);

  // Tables stay textures here: with weather, these shaders use nearly all of NVIDIA's 16 blocks.
  gl::Options common;
  effects_.add_shading_options(common, surroundings_.first != nullptr);
  surroundings_.bind();
  common.set("PROBES", lighting_.features().probes);
  atmosphere_.add_path_options(common);
  GlassStatus status = bind_glass(whole, true, common);
  Group see_through = whole;
  // Decals fall on anything.
  if (!whole.features.has(Features::kDecals)) see_through.features.all = whole.features.see_through;
  // A style may hide any body.
  see_through.features.all.add(Features::kStyles, whole.features.has(Features::kStyles));
  const TraceRounds::Options options{
      .listing = gl::Options()
                     .set("LENS", whole.lens != nullptr)
                     .set("STYLES", whole.features.has(Features::kStyles)),
      .following = bind_shading(see_through).add(common),
      .landing = bind_shading(whole).add(common)};
  group.timer.mark("glass trees");
  const bool finished = tracer_.trace(strips, views_, options, group.timer);
  group.timer.mark("traced glass");

  const glsl::TraceReport& report = tracer_.report();
  refuse_crowding(group.job, group.scene.instances(), report);
  status.active = true;
  status.backend = "opengl";
  status.samples = tracer_.samples();
  status.pixels = report.pixels;
  status.converged_pixels = report.converged;
  status.fewest_samples = std::min(report.fewest, report.most);
  status.most_samples = report.most;
  status.paths = std::uint64_t{report.total_high} << 32 | report.total_low;
  glass_status_ = status;
  return finished;
}

}  // namespace oriel
