#include "renderer/frame.hpp"

#include "protocol/lens.hpp"
#include "renderer/effects/fxaa.hpp"
#include "renderer/lighting/shading_inputs.hpp"
#include "renderer/materials/albedo_table.hpp"

namespace oriel {

FramePasses::FramePasses(const DeviceInfo& info, const MeshStore& meshes)
    : device_(info), hardware_(device_, meshes), albedo_table_(make_albedo_table()) {
  albedo_table_.bind(glsl::kAlbedoUnit);
}

std::vector<Images> FramePasses::draw(const RenderJob& job, DeviceScene& scene,
                                      gl::PassTimer& timer) {
  std::vector<Images> images = read_back_.begin(job);
  const std::vector<glsl::LightRecord> lights =
      light_records(*job.version, job.settings.tone.exposure);
  light_count_ = static_cast<int>(lights.size());
  lights_.assign(lights);
  lights_.bind_storage(glsl::kLightStorage);
  selections_.clear();
  for (const Camera& camera : job.cameras) {
    if (selections_.contains(camera.world)) continue;
    selections_[camera.world] = scene.instances().order().select(camera.world, job.layers);
  }

  const Features features = scene.instances().features(job.layers);
  for (const std::vector<Strip>& strips : group_strips(job)) {
    const Camera& camera = strips.front().camera;
    const glm::ivec2 size(camera.width, camera.height);
    const LensMap* lens = nullptr;
    if (has_lens(camera)) {
      lens = &lenses_.get([&](const LensMap& map) { return map.fits(camera); }, camera,
                          ShadowSizes(size).block);
      lens->bind();
    }
    Targets& targets = targets_.get([&](const Targets& set) { return set.size == size; }, size);
    draw_group({job, scene, timer, features, strips, targets, lens});
  }
  gl::barrier();
  return images;
}

void FramePasses::draw_group(const Group& group) {
  const Settings& settings = group.job.settings;
  const Channels channels = group.job.channels;
  const bool shaded = channels.has(Channel::color) || channels.has(Channel::linear);
  const bool geometry = channels.has(Channel::depth) || channels.has(Channel::id) ||
                        channels.has(Channel::label) || channels.has(Channel::normal);
  // Depth, id and normal come from the shaded surfaces only if those are the exact ones.
  const bool shared = shaded && settings.msaa.samples == 1 && !group.features.blended &&
                      !(group.features.lods && settings.geometry.lod_error > 0);
  if (geometry && !shared) {
    find_surfaces(group, glsl::kExactPass);
    write_geometry_channels(group);
  }
  if (!shaded) return;

  find_surfaces(group, glsl::kOpaquePass);
  const SunShadows::Work work{group.scene.instances(),
                              group.features,
                              group.scene.shadows(),
                              rasterizer(settings, false),
                              settings,
                              group.job.layers,
                              views_,
                              group.cameras(),
                              group.lens};
  const bool shadows = settings.sun.enabled && settings.shadows.enabled;
  if (shadows) {
    shadows_.measure(work);
    group.timer.mark("depth ranges");
  }
  // The device does this while the CPU plans the shadows.
  if (geometry && shared) write_geometry_channels(group);
  if (shadows) shadows_.plan(work);
  shade(group, shadows ? &work : nullptr);
}

void FramePasses::find_surfaces(const Group& group, int kind) {
  const Settings& settings = group.job.settings;
  const bool exact = kind == glsl::kExactPass;
  const int samples = exact ? 1 : settings.msaa.samples;
  views_.clear();
  for (int sample = 0; sample < samples; ++sample) {
    for (const Strip& strip : group.strips) {
      glsl::View view = make_view(strip.camera, sample_offset(sample, samples),
                                  exact ? 0 : settings.geometry.lod_error);
      view.anisotropy = static_cast<float>(settings.textures.anisotropy);
      view.shadow_scale = SunShadows::scale_for(strip.camera, settings);
      views_.add(view, selections_.at(strip.camera.world));
    }
  }
  views_.upload();

  Targets& targets = group.targets;
  targets.surfaces.reserve(views_.size());
  RasterPass pass{kind, group.scene.instances(), group.features,       views_, targets.surfaces,
                  0,    &targets.depth_buffer,   group.lens != nullptr};
  Rasterizer& chosen = rasterizer(settings, pass.lens);
  chosen.draw(pass);
  targets.surfaces.bind(glsl::kSurfaceUnit);
  group.timer.mark(exact ? "exact geometry" : "geometry");
  if (exact || !group.features.blended) return;

  pass.kind = glsl::kBlendPass;
  blend_lists_.collect(chosen, pass, targets.blend_heads);
  group.timer.mark("blended geometry");
}

gl::Texture* FramePasses::Group::output(Channel channel, gl::Texture& texture) const {
  if (!job.channels.has(channel)) return nullptr;
  texture.reserve(cameras());
  return &texture;
}

void FramePasses::write_geometry_channels(const Group& group) {
  gl::Texture* depth = group.output(Channel::depth, group.targets.depth);
  gl::Texture* id = group.output(Channel::id, group.targets.id);
  gl::Texture* label = group.output(Channel::label, group.targets.label);
  gl::Texture* normal = group.output(Channel::normal, group.targets.normal);
  screen_.use("geometry/channels.pass.glsl", gl::Options()
                                                 .set("LENS", group.lens != nullptr)
                                                 .set("DEPTH", depth != nullptr)
                                                 .set("ID", id != nullptr)
                                                 .set("LABEL", label != nullptr)
                                                 .set("NORMAL", normal != nullptr));
  screen_.run(views_, 0, group.cameras(), {depth, id, label, normal});
  group.timer.mark("channels");
  read_back_.copy(Channel::depth, depth, group.strips);
  read_back_.copy(Channel::id, id, group.strips);
  read_back_.copy(Channel::label, label, group.strips);
  read_back_.copy(Channel::normal, normal, group.strips);
  group.timer.mark("read back");
}

void FramePasses::shade(const Group& group, const SunShadows::Work* shadows) {
  const Settings& settings = group.job.settings;
  gl::Texture* color = group.output(Channel::color, group.targets.color);
  gl::Texture* linear = group.output(Channel::linear, group.targets.linear);
  glsl::Shading block = shading_block(settings);
  block.camera_count = group.cameras();
  block.light_count = light_count_;
  block.shadow_tile_size = static_cast<float>(ShadowSizes(group.targets.size).tile);
  shading_.assign(std::span(&block, 1));
  shading_.bind_uniform(glsl::kShadingBlock, 0, sizeof block);

  gl::Options options;
  group.features.add_to(options);
  options.set("LENS", group.lens != nullptr)
      .set("SAMPLES", settings.msaa.samples)
      .set("BLENDING", group.features.blended)
      .set("SUN", settings.sun.enabled)
      .set("SHADOWS", shadows != nullptr)
      .set("SMOOTH_SHADOWS", shadows != nullptr && settings.shadows.smooth)
      .set("LIGHTS", light_count_ > 0)
      .set("COLOR", color != nullptr)
      .set("LINEAR", linear != nullptr)
      .set("TONE_CURVE", settings.tone.curve)
      .set("TRANSFER", settings.tone.transfer);
  for (int first = 0, end = group.cameras(); first < group.cameras(); first = end) {
    if (shadows != nullptr) {
      end = shadows_.draw(*shadows, first);
      group.timer.mark("shadows");
    }
    screen_.use("lighting/shade.pass.glsl", options);
    screen_.run(views_, first, end, {color, linear});
    group.timer.mark("shading");
  }

  if (color != nullptr && settings.fxaa.enabled) {
    gl::Texture* smoothed = group.output(Channel::color, group.targets.smoothed);
    fxaa(screen_, settings.fxaa, views_, group.cameras(), *color, *smoothed);
    color = smoothed;
    group.timer.mark("fxaa");
  }
  read_back_.copy(Channel::color, color, group.strips);
  read_back_.copy(Channel::linear, linear, group.strips);
  group.timer.mark("read back");
}

Rasterizer& FramePasses::rasterizer(const Settings& settings, bool lens) {
  const RasterizerChoice choice = settings.geometry.rasterizer;
  if (lens || choice == RasterizerChoice::compute) return compute_;
  if (choice == RasterizerChoice::automatic && device_.has_wide_atomics()) return compute_;
  return hardware_;
}

}  // namespace oriel
