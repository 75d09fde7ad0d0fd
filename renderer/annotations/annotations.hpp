#pragma once

#include <memory>
#include <span>

#include "renderer/screen_pass.hpp"
#include "renderer/strips.hpp"

namespace oriel {

struct SceneFeatures;
struct ShownAnnotations;

/// What is drawn over a picture after its tone curve and effects: exact colours, grids, outlines,
/// labels and legends. It reads the surface buffer, and changes only the colour channel.
class Annotations {
 public:
  explicit Annotations(gl::Device& device);
  ~Annotations();

  /// Begins a job, which must outlast its drawing.
  void start(const RenderJob& job, ShownAnnotations shown, const SceneFeatures& features);

  /// Whether the job has anything to draw.
  bool needed() const;

  /// Only if `needed`. Gives the texture with the result. The strips' views, surfaces and blend
  /// lists, and the shading block, are bound as they were for shading.
  gl::Texture& draw(std::span<const Strip> strips, const ViewList& views, gl::Texture& color);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace oriel
