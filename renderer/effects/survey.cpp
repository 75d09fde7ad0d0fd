#include "renderer/effects/survey.hpp"

#include <glad/gl.h>

namespace oriel {

Surroundings Survey::textures(unsigned turn) const {
  const auto texture = [&](const char* label) {
    return &stage_.texture(label, gl::Format::rgba32ui, stage_.size(), turn);
  };
  return {texture("surroundings"), is_lit(active_) ? texture("surrounding light") : nullptr};
}

const gl::Texture& Survey::depths() const {
  return stage_.texture("surveyed depths", gl::Format::r32f, stage_.size());
}

void Survey::use(const std::string& name, gl::Options options) const {
  stage_.use(("surroundings/" + name).c_str(), options.set("LIT", is_lit(active_)));
}

void Survey::look_around(int first_camera, int end_camera, const gl::Options& shading) {
  stage_.screen.use("effects/surroundings/depths.pass.glsl", {});
  stage_.screen.run(stage_.views, first_camera, end_camera, {&depths()});
  depths().bind(glsl::kThirdInputUnit);

  // Only light needs materials, which take long to compile.
  gl::Options options = active_.options(Effect::kShades);
  if (is_lit(active_)) options.set("LOBES", true).add(shading);
  use("survey", options);
  const auto [first, second] = textures(0);
  stage_.screen.run(stage_.views, first_camera, end_camera, {first, second});
}

void Survey::step(unsigned turn) {
  const auto [first, second] = textures(turn);
  first->bind(glsl::kFirstInputUnit);
  if (second != nullptr) second->bind(glsl::kSecondInputUnit);
  const auto [next_first, next_second] = textures(turn ^ 1);
  stage_.run({next_first, next_second});
}

void Survey::denoise(bool reflected) {
  use("denoise", gl::Options().set("REFLECTED", reflected));
  for (int axis = 0; axis < 2; ++axis) {
    glUniform2i(1, 1 - axis, axis);
    step(axis ^ static_cast<int>(reflected));
  }
}

Surroundings Survey::smooth() {
  const Settings& settings = stage_.settings;
  if (active_.with(Effect::kShades) != nullptr && settings.ssao.denoise &&
      settings.debug.view != DebugView::ambient_occlusion_raw) {
    denoise(false);
  }
  return textures(0);
}

Surroundings Survey::reflect(const gl::Texture& radiance) {
  radiance.bind(glsl::kPictureUnit);
  depths().bind(glsl::kThirdInputUnit);
  use("reflect", active_.options(Effect::kReflects));
  step(0);
  denoise(true);
  return textures(1);
}

}  // namespace oriel
