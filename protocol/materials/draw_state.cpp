#include "protocol/materials/draw_state.hpp"

#include <algorithm>
#include <array>
#include <glm/gtc/color_space.hpp>

namespace oriel {
namespace {

static_assert(static_cast<unsigned>(BlendMode::premultiplied) == glsl::kPremultiplied &&
              static_cast<unsigned>(DistanceFade::object_dither) == glsl::kObjectDither);

bool reads_stencil(const Material& m) {
  return m.stencil_mode == StencilMode::custom && m.stencil_compare != StencilCompare::always;
}

bool dithers(const Material& m) {
  return m.distance_fade == DistanceFade::pixel_dither ||
         m.distance_fade == DistanceFade::object_dither;
}

bool leaves_the_depth_buffer(const Material& m) {
  return m.depth_test != DepthTest::enabled || !m.depth_write || m.depth_offset > 0 ||
         reads_stencil(m);
}

/// The outcomes of comparing its reference with the stencil under which it shows.
std::uint32_t stencil_outcomes(const Material& m) {
  using glsl::kIfEqual, glsl::kIfGreater, glsl::kIfLess;
  // In the order of StencilCompare.
  static constexpr std::array kOutcomes{kIfLess | kIfEqual | kIfGreater,
                                        kIfEqual,
                                        kIfLess | kIfGreater,
                                        kIfLess,
                                        kIfLess | kIfEqual,
                                        kIfGreater,
                                        kIfGreater | kIfEqual};
  return kOutcomes[reads_stencil(m) ? static_cast<std::size_t>(m.stencil_compare) : 0];
}

std::uint32_t outline_of(const Material& m) {
  if (m.stencil_mode != StencilMode::outline) return 0;
  const glm::vec3 shown = glm::convertLinearToSRGB(glm::vec3(m.stencil_color));
  return glm::packUnorm4x8({shown, 0}) | static_cast<std::uint32_t>(m.outline_width) << 24;
}

}  // namespace

bool has_alpha(const Material& m) {
  if (m.base_color.a < 1 || m.opacity_texture.image) return true;
  const TexturePtr& image = m.base_color_texture.image;
  for (std::size_t i = 3; image && i < image->rgba.size(); i += 4) {
    if (m.msdf || image->rgba[i] != 255) return true;
  }
  return false;
}

Coverage coverage_of(const Material& m, bool has_alpha) {
  const bool alpha_blends = has_alpha && !cuts_by_alpha(m) && m.alpha_mode != AlphaMode::opaque;
  return {.masked = cuts_by_alpha(m) || m.sides == Sides::back || dithers(m),
          .blended = alpha_blends || m.transmission > 0 || m.refraction > 0 ||
                     m.blend_mode != BlendMode::mix || leaves_the_depth_buffer(m) ||
                     m.distance_fade == DistanceFade::pixel_alpha || m.proximity_fade > 0};
}

bool has_draw_order(const Material& m) {
  return leaves_the_depth_buffer(m) || m.render_priority != 0 ||
         m.stencil_mode == StencilMode::xray || m.stencil_mode == StencilMode::custom;
}

glsl::DrawRecord draw_record_of(const Material& m) {
  const auto flag = [](bool set, std::uint32_t bit) { return set ? bit : 0; };
  const bool glows = m.blend_mode != BlendMode::mix && m.blend_mode != BlendMode::premultiplied;
  const float height = std::max(m.wind_tip - m.wind_root, 1e-6F);
  return {
      .state = static_cast<unsigned>(m.blend_mode) |
               static_cast<unsigned>(m.distance_fade) << glsl::kFadeShift | stencil_outcomes(m) |
               static_cast<unsigned>(m.wind_axis) << glsl::kWindAxisShift |
               flag(m.depth_test != DepthTest::inverted, glsl::kShowsInFront) |
               flag(m.depth_test != DepthTest::enabled, glsl::kShowsBehind) |
               flag(!m.depth_write || glows, glsl::kBodiless) |
               flag(m.stencil_mode != StencilMode::disabled && !reads_stencil(m), glsl::kStencils) |
               flag(m.stencil_mode == StencilMode::xray, glsl::kShowsXray) |
               flag(m.alpha_mode == AlphaMode::hash, glsl::kHashed) |
               flag(m.alpha_mode == AlphaMode::mask && m.alpha_to_coverage, glsl::kCoversByAlpha) |
               flag(m.sides == Sides::back, glsl::kBackOnly),
      .priority = m.render_priority,
      .reference = m.stencil_reference,
      .outline = outline_of(m),
      .fade_range = m.distance_fade_range,
      .proximity = m.proximity_fade,
      .depth_offset = m.depth_offset,
      .xray_color = m.stencil_color,
      .plant = {m.wind_root, height, m.wind_strength / m.wind_stiffness, m.wind_flutter}};
}

}  // namespace oriel
