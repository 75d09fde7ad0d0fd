// The parts of a frame that only effects need.
#include "renderer/frame.hpp"
#include "renderer/glass/backdrop.hpp"

namespace oriel {

Pictures FramePasses::Group::pictures(const ViewList& views) const {
  return {strips, views, cameras(), lens != nullptr, scene.instances(), features};
}

bool FramePasses::surveys_in_passing(const Group& group) const {
  const ActiveEffects& active = effects_.active();
  const Strip& strip = group.strips.front();
  // What is reflected is shaded without blended surfaces, but with the picture's own shadows.
  const bool reflects = active.with(Effect::kReflects) != nullptr;
  return active.needs_survey() && effects_.rounds() == 1 && !tracer_.active() &&
         !group.features.has(Features::kRefraction) &&
         !(reflects && group.features.has(Features::kBlended)) &&
         strip.camera.height == group.job.cameras[strip.camera_index].height;
}

bool FramePasses::surveys_blended(const SceneFeatures& features) const {
  return features.has(Features::kBlended) &&
         effects_.active().with(Effect::kShades | Effect::kReflects) != nullptr;
}

void FramePasses::survey_beforehand(const Group& group) {
  // Later strips of a picture follow its first, and share its survey.
  if (group.strips.front().picture_row > 0) return;
  const std::vector<Strip> strips = backdrop_strips(group.job, group.strips);
  Settings settings = group.job.settings;
  settings.msaa.samples = 1;
  Group scout{group.job, group.scene, group.timer, group.features, strips, &settings};
  if (!surveys_blended(group.features)) scout.features.all.remove(Features::kBlended);
  choose_targets(scout);
  find_surfaces(scout, glsl::kOpaquePass);
  scout.features.all.remove(Features::kBlended);
  const auto look_around = [&] { survey(scout, group.features); };
  if (effects_.active().with(Effect::kReflects) == nullptr) return look_around();
  reflect(scout, look_around);
}

void FramePasses::survey(const Group& group, const SceneFeatures& all_features) {
  const ActiveEffects& active = effects_.active();
  const Stage stage = effects_.stage(group.pictures(views_));
  Survey survey(stage, active);
  surroundings_ = {};
  Group lensless = group;
  lensless.lens = nullptr;
  Group bare = lensless;
  bare.features = {};
  const gl::Texture& opaque = group.targets->surfaces;
  const auto look_around = [&](const gl::Texture& surfaces) {
    if (active.with(Effect::kUsesLattice) != nullptr) {
      surfaces.bind(glsl::kSurfaceUnit);
      global_light_.apply(stage,
                          {group.scene.instances(), all_features, views_, compute_,
                           bind_shading(bare), group.timer},
                          &surfaces != &opaque);
      opaque.bind(glsl::kSurfaceUnit);
    }
    return survey.look_around(surfaces, bind_shading(lensless));
  };

  survey.find_depths();
  int first_blended_layer = 0;
  if (surveys_blended(all_features)) {
    look_around(survey.find_blended());
    first_blended_layer = survey.keep_as_blended();
  }
  surroundings_ = look_around(opaque);
  surroundings_.first_blended_layer = first_blended_layer;
  group.timer.mark("surroundings");
}

void FramePasses::reflect(const Group& group, const std::function<void()>& look_around) {
  Settings settings = *group.settings;
  settings.msaa.samples = 1;
  Group first_sample = group;
  first_sample.settings = &settings;
  gl::Texture& radiance = group.targets->backdrop;
  radiance.reserve(group.cameras());
  shade(first_sample, {.linear = &radiance, .backdrop = true}, look_around);
  device_.make_mipmaps(radiance, group.cameras());
  const Stage stage = effects_.stage(group.pictures(views_));
  const Surroundings reflected =
      Survey(stage, effects_.active()).reflect(radiance, surroundings_.first_blended_layer != 0);
  surroundings_ = {reflected.first, reflected.second, surroundings_.first_blended_layer};
  group.timer.mark("reflections");
}

void FramePasses::draw_surfaces(const Group& group, const Shaded& outputs,
                                const std::function<void()>& meanwhile) {
  find_surfaces(group, glsl::kOpaquePass);
  if (!surveys_in_passing(group)) return shade(group, outputs, meanwhile);
  const auto look_around = [&] {
    meanwhile();
    survey(group, group.features);
  };
  if (effects_.active().with(Effect::kReflects) == nullptr) {
    return shade(group, outputs, look_around);
  }
  reflect(group, look_around);
  // Planning shadows changes the views, so a second plan needs new ones.
  if (!shadows_are_bound_) find_surfaces(group, glsl::kOpaquePass);
  shade(group, outputs, [] {});
}

void FramePasses::draw_with_effects(const Group& group, const std::function<void()>& meanwhile) {
  for (int round = 0; round < effects_.rounds(); ++round) {
    Group shifted = group;
    shifted.jitter = effects_.jitter(round);
    draw_surfaces(shifted, {.linear = &effects_.radiance_target(group.strips)}, meanwhile);
    effects_.keep_radiance(group.pictures(views_), round);
  }
  const Strip& strip = group.strips.front();
  const auto height = static_cast<int>(group.job.cameras[strip.camera_index].height);
  if (strip.picture_row + strip.rows < height) return;

  filter_whole_pictures(group);
  if (strip.rows == height) {
    views_.upload();
    group.targets->surfaces.bind(glsl::kSurfaceUnit);
    // Annotations would shake with the samples.
    if (annotations_.needed() && effects_.active().with(Effect::kJitters) != nullptr) {
      find_surfaces(group, glsl::kOpaquePass);
    }
    finish(group);
    return;
  }
  for (const std::vector<Strip>& strips : group_strips(group.job)) {
    if (strips.front().camera_index != strip.camera_index) continue;
    Group part = group;
    part.strips = strips;
    choose_targets(part);
    find_surfaces(part, annotations_.needed() ? glsl::kOpaquePass : glsl::kExactPass);
    finish(part);
  }
}

void FramePasses::filter_whole_pictures(const Group& group) {
  std::vector<Strip> strips;
  ViewList views(view_buffer_);
  for (const Strip& strip : group.strips) {
    const Camera& camera = group.job.cameras[strip.camera_index];
    strips.push_back({strip.camera_index, camera});
    views.add(make_view(camera, {}, 0), selections_.at(camera.world));
  }
  views.upload();
  Group whole = group;
  whole.strips = strips;
  choose_targets(whole);
  surroundings_.bind();
  effects_.filter(whole.pictures(views), group.timer);
}

void FramePasses::finish(const Group& group) {
  gl::Texture* color = group.output(Channel::color, group.targets->color);
  gl::Texture* linear = group.output(Channel::linear, group.targets->linear);
  effects_.finish(views_, group.cameras(), color, linear);
  group.timer.mark("per-pixel effects");
  deliver(group, color, linear);
}

}  // namespace oriel
