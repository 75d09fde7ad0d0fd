// The parts of a frame that only effects need.
#include "renderer/frame.hpp"

namespace oriel {

void FramePasses::draw_with_effects(const Group& group, const std::function<void()>& meanwhile) {
  find_surfaces(group, glsl::kOpaquePass);
  shade(group, {.linear = &effects_.radiance_target(group.strips)}, meanwhile);
  effects_.keep_radiance(group.strips);
  const Strip& strip = group.strips.front();
  const auto height = static_cast<int>(group.job.cameras[strip.camera_index].height);
  if (strip.picture_row + strip.rows < height) return;

  filter_whole_pictures(group);
  if (strip.rows == height) {
    views_.upload();
    group.targets->surfaces.bind(glsl::kSurfaceUnit);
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
  ViewList views(view_buffer_);
  for (const Strip& strip : group.strips) {
    const Camera& camera = group.job.cameras[strip.camera_index];
    views.add(make_view(camera, {}, 0), selections_.at(camera.world));
  }
  views.upload();
  const Strip first{.camera = group.job.cameras[group.strips.front().camera_index]};
  Group whole = group;
  whole.strips = {&first, 1};
  choose_targets(whole);
  effects_.filter(views, whole.lens != nullptr, group.timer);
}

void FramePasses::finish(const Group& group) {
  gl::Texture* color = group.output(Channel::color, group.targets->color);
  gl::Texture* linear = group.output(Channel::linear, group.targets->linear);
  effects_.finish(views_, group.cameras(), color, linear);
  group.timer.mark("per-pixel effects");
  deliver(group, color, linear);
}

}  // namespace oriel
