#include "renderer/effects/survey.hpp"

#include <glad/gl.h>

#include "renderer/effects/copy_rows.hpp"

namespace oriel {

Surroundings Survey::textures(Set set, int layers) const {
  const auto texture = [&](const char* label) {
    const Scratch::Key key{label, gl::Format::rgba32ui, stage_.size(), set};
    return &stage_.scratch.get(key, std::max(layers, stage_.cameras)).texture;
  };
  return {texture("surroundings"), is_lit(active_) ? texture("surrounding light") : nullptr};
}

bool Survey::reflects() const { return active_.with(Effect::kReflects) != nullptr; }

Surroundings Survey::doubled_result() const {
  return textures(reflects() ? kReflected : kShaded, 2 * stage_.cameras);
}

const gl::Texture& Survey::depths() const {
  return stage_.texture("surveyed depths", gl::Format::r32f, stage_.size());
}

void Survey::use(const std::string& name, gl::Options options) const {
  stage_.use(("surroundings/" + name).c_str(), options.set("LIT", is_lit(active_)));
}

void Survey::find_depths() {
  stage_.screen.use("effects/surroundings/depths.pass.glsl", {});
  stage_.run({&depths()});
}

const gl::Texture& Survey::find_blended() {
  // Growing it later would lose what it holds.
  doubled_result();
  const gl::Texture& nearest =
      stage_.texture("nearest blended", gl::Format::rgba32ui, stage_.size());
  stage_.screen.use("effects/surroundings/blended.pass.glsl", {});
  stage_.run({&nearest});
  return nearest;
}

Surroundings Survey::look_around(const gl::Texture& surfaces, const gl::Options& shading) {
  surfaces.bind(glsl::kFirstInputUnit);
  depths().bind(glsl::kThirdInputUnit);
  // Only light needs materials, which take long to compile.
  gl::Options options = active_.options(Effect::kShades);
  if (is_lit(active_)) options.set("LOBES", true).add(shading);
  use("survey", options);
  const Surroundings found = textures(kShaded);
  stage_.run({found.first, found.second});

  const Settings& settings = stage_.settings;
  if (active_.with(Effect::kShades) != nullptr && settings.ssao.denoise &&
      settings.debug.view != DebugView::ambient_occlusion_raw) {
    denoise(false, kShaded, kReflected);
  }
  return found;
}

void Survey::copy(const Surroundings& from, const Surroundings& to, int first_layer) const {
  const RowCopy all{.rows = stage_.size().y, .target_layer = first_layer, .layers = stage_.cameras};
  copy_rows(stage_.device, *from.first, *to.first, all);
  if (from.second != nullptr) copy_rows(stage_.device, *from.second, *to.second, all);
}

int Survey::keep_as_blended() {
  if (reflects()) {
    copy(textures(kShaded), textures(kBlendedShaded), 0);
  } else {
    copy(textures(kShaded), doubled_result(), stage_.cameras);
  }
  return stage_.cameras;
}

void Survey::step(Set source, Set target) {
  const Surroundings from = textures(source);
  from.first->bind(glsl::kFirstInputUnit);
  if (from.second != nullptr) from.second->bind(glsl::kSecondInputUnit);
  const Surroundings to = textures(target);
  stage_.run({to.first, to.second});
}

void Survey::denoise(bool reflected, Set noisy, Set spare) {
  use("denoise", gl::Options().set("REFLECTED", reflected));
  glUniform2i(1, 1, 0);
  step(noisy, spare);
  glUniform2i(1, 0, 1);
  step(spare, noisy);
}

Surroundings Survey::reflect(const gl::Texture& radiance, bool blended_too) {
  const auto add_reflections = [&](Set shaded) {
    radiance.bind(glsl::kPictureUnit);
    depths().bind(glsl::kThirdInputUnit);
    use("reflect", active_.options(Effect::kReflects));
    step(shaded, kReflected);
    denoise(true, kReflected, shaded);
  };
  if (blended_too) {
    add_reflections(kBlendedShaded);
    copy(textures(kReflected), doubled_result(), stage_.cameras);
  }
  add_reflections(kShaded);
  return textures(kReflected);
}

}  // namespace oriel
