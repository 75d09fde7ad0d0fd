#include "renderer/effects/table.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

#include "protocol/field_table.hpp"
#include "renderer/atmosphere/screen_air.hpp"
#include "renderer/effects/passes.hpp"

namespace oriel {
namespace {

using enum Effect::Trait;

/// Passes run in this order. finish.pass.glsl has the order of its functions.
constexpr auto kEffects = std::to_array<Effect>({
    {"specular_aa", kAltersMaterials},
    {"detail_normal", kAltersMaterials},
    {"subsurface_wrap", kAltersMaterials},
    {"wetness", kSettles},
    {"snow_cover", kSettles},
    {"rain", kFalls},
    {"snow", kFalls},
    {"global_illumination", kShades | kUsesLattice | kRemembers},
    {"ssao", kShades},
    {"contact_ao", kShades},
    {"contact_shadows", kShades},
    {"ssil", kReflects},
    {"ssr", kReflects},
    // Shading has these from renderer/atmosphere/.
    {"sky", 0},
    {"clouds", 0},
    {"aerial_perspective", 0},
    {"fog", 0},
    {"volumetric_fog", 0},
    {"underwater", 0},
    {"supersampling", kJitters},
    {"taa", kJitters | kFilters | kReadsSurfaces | kFollowsMotion | kRemembers, effects::taa},
    {"light_shafts", kFilters | kReadsSurfaces, effects::light_shafts},
    {"heat_haze", kFilters | kReadsSurfaces, effects::heat_haze},
    {"calibration_chart", kFilters, effects::calibration_chart},
    {"auto_exposure", kFilters | kRemembers, effects::auto_exposure},
    {"debug", kFilters | kFinishes | kReadsSurfaces, effects::debug},
    {"depth_of_field", kFilters | kReadsSurfaces, effects::depth_of_field},
    {"motion_blur", kFilters | kReadsSurfaces | kFollowsMotion, effects::motion_blur},
    {"zoom_blur", kFilters, effects::zoom_blur},
    {"lens_droplets", kFilters, effects::lens_droplets},
    {"pixelate", kFinishes | kMovesPixels},
    {"lens_distortion", kFinishes | kMovesPixels},
    {"chromatic_aberration", kFinishes},
    {"bloom", kFilters | kFinishes, effects::bloom},
    {"lens_flare", kFilters | kFinishes, effects::lens_flare},
    {"starburst", kFilters | kFinishes | kReadsSurfaces, effects::starburst},
    {"vignette", kFinishes},
    {"white_balance", kFinishes},
    {"color_grade", kFilters | kFinishes, effects::color_grade},
    {"night_vision", kFinishes},
    {"thermal", kFinishes},
    {"film_grain", kFinishes},
    {"dither", kFinishes},
    {"posterize", kFinishes},
    {"scanlines", kFinishes},
    {"letterbox", kFinishes},
    {"histogram", kFilters | kFinishes, effects::histogram},
});

/// Where each row's switch is in the settings: a bool, or an enum that starts with `none`.
std::array<std::ptrdiff_t, kEffects.size()> switch_offsets() {
  std::array<std::ptrdiff_t, kEffects.size()> offsets{};
  Settings settings;
  for (std::size_t row = 0; row < kEffects.size(); ++row) {
    const std::string prefix = std::string(kEffects[row].group) + '.';
    const auto first = std::ranges::find_if(settings_fields().fields, [&](const Field& field) {
      return field.path.starts_with(prefix);
    });
    offsets[row] =
        static_cast<char*>(first->member(&settings)) - reinterpret_cast<char*>(&settings);
  }
  return offsets;
}

/// The effect that a debug view switches on, since it would have nothing to show.
std::string_view shown_by_debug_view(const Settings& settings) {
  if (settings.global_illumination.enabled) return {};
  const DebugView view = settings.debug.view;
  if (view == DebugView::indirect_light) return "ssil";
  const bool occlusion =
      view == DebugView::ambient_occlusion || view == DebugView::ambient_occlusion_raw;
  return occlusion && !settings.contact_ao.enabled ? "ssao" : "";
}

}  // namespace

std::span<const Effect> all_effects() { return kEffects; }

ActiveEffects::ActiveEffects(const Settings& settings) {
  // That view shows values, which any effect would falsify.
  if (settings.materials.debug_view != MaterialView::none && settings.debug.view == DebugView::none)
    return;
  static const auto offsets = switch_offsets();
  const std::string_view shown = shown_by_debug_view(settings);
  for (std::size_t row = 0; row < kEffects.size(); ++row) {
    const bool on = reinterpret_cast<const char*>(&settings)[offsets[row]] != 0;
    if (!on && kEffects[row].group != shown) continue;
    if (!settings.shadows.enabled && kEffects[row].group == std::string_view("contact_shadows"))
      continue;
    rows_.push_back(&kEffects[row]);
    if (kEffects[row].passes == effects::debug) break;
  }
}

const Effect* ActiveEffects::with(unsigned traits) const {
  const auto found =
      std::ranges::find_if(rows_, [&](const Effect* row) { return (row->traits & traits) != 0; });
  return found == rows_.end() ? nullptr : *found;
}

gl::Options ActiveEffects::options(unsigned traits) const {
  gl::Options options;
  for (const Effect* row : rows_) {
    if ((row->traits & traits) == 0) continue;
    std::string name = row->group;
    for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
    options.set(name, true);
  }
  return options;
}

}  // namespace oriel
