#pragma once

#include <array>
#include <cstdint>

#include "renderer/geometry/features.hpp"
#include "renderer/gl/buffer.hpp"

namespace oriel {

struct RenderJob;

/// Equal for two jobs whose plants stand alike.
using WindState = std::array<std::uint32_t, 12>;

/// What a job's settings and time give all materials.
class MaterialInputs {
 public:
  /// Binds those, and has every program follow what moves vertices. Gives the features that the
  /// settings leave of those that the scene uses.
  SceneFeatures begin(const RenderJob& job, SceneFeatures features, gl::Programs& programs);

  const WindState& wind() const { return wind_; }

 private:
  gl::Buffer block_{"material inputs"};
  WindState wind_{};
};

}  // namespace oriel
