// The parts of a frame that draw pictures for surfaces to mirror.
#include <utility>

#include "protocol/lens.hpp"
#include "renderer/frame.hpp"
#include "renderer/glass/backdrop.hpp"

namespace oriel {

void FramePasses::begin_lighting(const RenderJob& job, DeviceScene& scene,
                                 const SceneFeatures& features, gl::PassTimer& timer) {
  aside_ = Aside::none;
  if (!job.channels.has(Channel::color) && !job.channels.has(Channel::linear) &&
      !effects_.active().needs_survey()) {
    return;
  }
  lighting_.begin(job, scene.decals(job));
  SceneReflections& reflections = scene.reflections();
  std::vector<SceneReflections::Capture> missing;
  LightingTexels probes;
  if (lighting_.features().probes) {
    probes = reflections.probes(job, lighting_.lights(), panoramas_, missing);
  } else {
    reflections.forget_probes();
  }
  LightingTexels environments;
  if (features.has(Features::kNodeEnvironments) || !missing.empty()) {
    environments = reflections.environments(job, panoramas_);
  } else {
    reflections.forget_environments();
  }
  lighting_.upload(probes, environments);
  panoramas_.bind();
  if (missing.empty()) return;

  for (const auto& [capture, target] : missing) {
    const std::uint32_t world = capture.cameras.front().world;
    selections_[world] = scene.instances().order().select(world, capture.layers, {});
    const SceneFeatures seen = material_inputs_.begin(
        capture, scene.instances().features(capture.layers), device_.programs());
    gl::Texture& faces = draw_aside(Aside::probe, {capture, scene, timer, seen}, 6);
    faces.make_mipmaps();
    panoramas_.filter_probe(device_, faces, *target);
    timer.mark("probes");
  }
  material_inputs_.begin(job, features, device_.programs());
}

void FramePasses::draw_mirror(const Group& group) {
  std::vector<Camera> cameras;
  for (const Strip& strip : backdrop_strips(group.job, group.strips))
    cameras.push_back(strip.camera);
  const RenderJob mirrored = mirrored_job(group.job, cameras);
  gl::Texture& pictures = draw_aside(
      Aside::mirror, {mirrored, group.scene, group.timer, group.features}, 2 * group.cameras());
  device_.programs().use({"lighting/mirror_spread.comp"},
                         gl::Options().set("LENS", has_lens(cameras.front())));
  pictures.bind_image(glsl::kTargetImage);
  gl::barrier();
  gl::dispatch(pictures.size(), {16, 8}, group.cameras());
  gl::barrier();
  pictures.make_mipmaps();
  pictures.bind(glsl::kReflectionUnit);
  group.timer.mark("ground reflection");
}

gl::Texture& FramePasses::draw_aside(Aside kind, Group group, int layers) {
  std::vector<Strip> strips;
  for (const Camera& camera : group.job.cameras) {
    strips.push_back(
        {.camera_index = strips.size(), .camera = camera, .rows = static_cast<int>(camera.height)});
  }
  group.strips = strips;
  group.settings = &group.job.settings;
  aside_ = kind;
  // Those are of the picture itself.
  const Surroundings surroundings = std::exchange(surroundings_, {});
  if (group.features.has(Features::kRefraction)) draw_backdrop(group);
  choose_targets(group);
  gl::Texture& target = group.targets->reflection;
  target.reserve(layers);
  find_surfaces(group, glsl::kOpaquePass);
  shade(group, {.linear = &target}, [] {});
  surroundings_ = surroundings;
  aside_ = Aside::none;
  return target;
}

}  // namespace oriel
