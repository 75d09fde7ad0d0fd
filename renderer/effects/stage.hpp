#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <utility>

#include "renderer/effects/history.hpp"
#include "renderer/effects/scratch.hpp"
#include "renderer/geometry/features.hpp"
#include "renderer/screen_pass.hpp"
#include "renderer/strips.hpp"

namespace oriel {

class InstanceTable;
class MotionTables;

namespace glsl {
#include "shaders/effects/bindings.glsl"
}

/// Whole pictures of one size, a layer each. A strip of each names its camera, and the first views
/// are theirs.
struct Pictures {
  std::span<const Strip> strips;
  const ViewList& views;
  int cameras;
  bool lens;
  const InstanceTable& scene;
  SceneFeatures features;
};

/// What an effect's passes work on. The settings' block is bound, and so are the lens and, if the
/// effect's row asks, the surfaces.
struct Stage : Pictures {
  const RenderJob& job;
  const Settings& settings;
  MotionTables& motions;
  gl::Device& device;
  ScreenPass& screen;
  Scratch& scratch;
  /// Null for a capture.
  ViewHistory* history;
  /// The radiance so far, which is bound to `kPictureUnit`.
  gl::Texture* picture = nullptr;
  /// Which of the two textures that take turns holds it.
  unsigned turn = 0;

  glm::ivec2 size() const { return views[0].size; }

  gl::Texture& texture(const char* label, gl::Format format, glm::ivec2 texels,
                       unsigned index = 0) const {
    return scratch.get({label, format, texels, index}, cameras).texture;
  }

  /// Makes shaders/effects/NAME.pass.glsl current.
  void use(const char* name, gl::Options options = {}) const {
    screen.use(std::string("effects/") + name + ".pass.glsl", options.set("LENS", lens));
  }

  /// Runs the current pass over textures that are no larger than the picture.
  void run(std::initializer_list<const gl::Texture*> outputs) const {
    screen.run(views, 0, cameras, outputs);
  }

  /// Runs the current pass, whose output becomes the picture.
  void redraw() {
    picture = &texture("radiance", gl::Format::rgba16f, size(), turn ^= 1);
    run({picture});
    picture->bind(glsl::kPictureUnit);
  }
};

}  // namespace oriel
