// Light that spreads from bright things: bloom, flare and starburst.
#include <glad/gl.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "renderer/effects/passes.hpp"

namespace oriel::effects {
namespace {

struct Glow {
  float threshold;
  float knee;
  float clamp;
  /// A share of the picture's height.
  float radius;
  float anamorphic = 0;
  bool fine = true;
};

/// The picture's bright part, at half its size, as the mean of blurs that each are twice as wide as
/// the last. It holds as much light as that part.
gl::Texture& draw_glow(const Stage& stage, const char* label, const Glow& glow) {
  const float octaves =
      std::max(std::log2(glow.radius * static_cast<float>(stage.size().y) / 2), 1.0F);
  const auto levels = static_cast<unsigned>(std::ceil(octaves));
  // The widest blur fades in, so that the glow grows smoothly with its radius.
  const auto share = [&](unsigned level) {
    return std::min(octaves - static_cast<float>(level), 1.0F) / octaves;
  };
  const auto draw = [&](const gl::Texture& source, glm::ivec2 size, unsigned index) {
    gl::Texture& target = stage.texture(label, gl::Format::rgba16f, size, index);
    source.bind(glsl::kFirstInputUnit);
    glUniform2f(1, 1 / static_cast<float>(size.x), 1 / static_cast<float>(size.y));
    stage.run({&target});
    return &target;
  };

  const glm::vec2 pace = 1.0F - glm::max(glm::vec2(-glow.anamorphic, glow.anamorphic), 0.0F);
  std::vector<gl::Texture*> down;
  for (unsigned level = 0; level < levels; ++level) {
    if (level < 2) stage.use("glow", gl::Options().set("FIRST", level == 0).set("FINE", glow.fine));
    if (level == 0) glUniform3f(2, glow.threshold, glow.knee, glow.clamp);
    const glm::vec2 scale = glm::exp2(-1.0F - static_cast<float>(level) * pace);
    down.push_back(draw(level == 0 ? *stage.picture : *down.back(),
                        glm::ceil(glm::vec2(stage.size()) * scale), level));
  }

  gl::Texture* sum = down.back();
  for (unsigned level = levels - 1; level-- > 0;) {
    stage.use("glow", gl::Options().set("UP", true).set("FINE", glow.fine));
    glUniform2f(3, level + 2 == levels ? share(level + 1) : 1, share(level));
    down[level]->bind(glsl::kSecondInputUnit);
    sum = draw(*sum, down[level]->size(), levels + level);
  }
  return *sum;
}

}  // namespace

void bloom(Stage& stage) {
  const BloomSettings& bloom = stage.settings.bloom;
  draw_glow(stage, "bloom",
            {bloom.threshold, bloom.knee, bloom.source_clamp, bloom.radius, bloom.anamorphic,
             bloom.quality == BloomQuality::high})
      .bind(glsl::kBloomUnit);
  if (const TextureData* image = bloom.dirt_image.get()) {
    const glm::ivec2 size(image->width, image->height);
    const auto [dirt, is_new] =
        stage.scratch.get({"lens dirt", gl::Format::rgba8, size, 0, image->hash}, 1);
    if (is_new) dirt.write_level(0, image->rgba.data());
    dirt.bind(glsl::kDirtUnit);
  }
}

void lens_flare(Stage& stage) {
  const float threshold = stage.settings.lens_flare.threshold;
  draw_glow(stage, "ghosts", {threshold, threshold / 2, 100, 0.06F}).bind(glsl::kGhostUnit);
  draw_glow(stage, "streak", {threshold, threshold / 2, 100, 1, 1}).bind(glsl::kStreakUnit);
}

void starburst(Stage& stage) {
  const gl::Texture& sun = stage.texture("sun's place", gl::Format::rgba32f, {1, 1});
  stage.use("sun_place");
  stage.run({&sun});
  sun.bind(glsl::kSunUnit);
}

}  // namespace oriel::effects
