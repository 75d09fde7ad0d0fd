#pragma once

#include "renderer/geometry/views.hpp"
#include "renderer/lighting/lamp_plan.hpp"
#include "renderer/lighting/shadow_cache.hpp"
#include "renderer/lighting/texels.hpp"

namespace oriel {

/// Finds one camera's maps in a cache, lists those that are missing, and writes where they are for
/// shaders/lighting/sun_shadows.glsl and lamp_shadows.glsl.
struct ShadowPages {
  /// Appends a directional light's windows and pages, and fills its slot, which begins at `slot`.
  /// Both are counted from the first of `pages`.
  void add(const SunFrame& frame, const ShadowPlan& plan, std::size_t slot) const;
  void add(const Light& light, const LampPlan& plan, std::size_t slot) const;
  /// Lists those of the cache's expected tiles that are this light's, and writes nothing.
  void add_expected(const SunFrame& frame) const;

  const glsl::View& view;
  const Selection& selection;
  float lod_error;
  ShadowCache& cache;
  /// Gets a view for each new layer of the cache.
  ViewList& missing;
  LightingTexels& pages;
  /// Where those begin in the lighting table.
  int first_page;
};

}  // namespace oriel
