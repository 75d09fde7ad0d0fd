#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "renderer/gl/programs.hpp"

namespace oriel {

/// What some instances use. Shaders are built without the rest.
class Features {
 public:
  enum Feature : std::uint8_t {
    // Those of `kOptions`, in its order.
    kPatternedMeshes,
    kPatternedShapes,
    kExtras,
    kParallax,
    kTriplanar,
    kMsdf,
    kFades,
    kBlendModes,
    kDrawOrder,
    kStyles,
    kWires,
    kTextures,
    kNormalMaps,
    kVertexScalars,
    kUnlit,
    kSpecular,
    kClearcoat,
    kSheen,
    kTransmission,
    kAnisotropy,
    kIridescence,
    kFullShading,
    kSimple,
    kModes,
    kScattering,
    kRim,
    kDetail,
    kSplat,
    kBakedLight,
    kFinish,
    kNextPass,
    kOverlays,
    kNodeEnvironments,
    kDecals,
    // These decide which passes run.
    kBlended,
    kMasked,
    kRefraction,
    kLods,
    kExactColors,
    kOutlines,
    // These move vertices.
    kBillboards,
    kWind,
  };

  bool has(Feature feature) const { return (bits_ >> feature & 1) != 0; }

  std::uint64_t bits() const { return bits_; }

  Features& add(Feature feature, bool used) {
    bits_ |= static_cast<std::uint64_t>(used) << feature;
    return *this;
  }

  Features& remove(Feature feature) {
    bits_ &= ~(std::uint64_t{1} << feature);
    return *this;
  }

  Features& operator|=(const Features& other) {
    bits_ |= other.bits_;
    return *this;
  }

  bool operator==(const Features&) const = default;

  /// For a shader that only asks where a surface exists.
  void add_coverage_options(gl::Options& options) const { add_options(options, kTextures + 1); }
  void add_shading_options(gl::Options& options) const { add_options(options, kOptions.size()); }

 private:
  static constexpr std::array<std::string_view, kBlended> kOptions{"PATTERNED_MESHES",
                                                                   "PATTERNED_SHAPES",
                                                                   "EXTRAS",
                                                                   "PARALLAX",
                                                                   "TRIPLANAR",
                                                                   "MSDF",
                                                                   "FADES",
                                                                   "BLEND_MODES",
                                                                   "DRAW_ORDER",
                                                                   "STYLES",
                                                                   "WIRES",
                                                                   "TEXTURES",
                                                                   "NORMAL_MAPS",
                                                                   "VERTEX_SCALARS",
                                                                   "UNLIT",
                                                                   "SPECULAR",
                                                                   "CLEARCOAT",
                                                                   "SHEEN",
                                                                   "TRANSMISSION",
                                                                   "ANISOTROPY",
                                                                   "IRIDESCENCE",
                                                                   "FULL_SHADING",
                                                                   "SIMPLE",
                                                                   "MODES",
                                                                   "SCATTERING",
                                                                   "RIM",
                                                                   "DETAIL",
                                                                   "SPLAT",
                                                                   "BAKED_LIGHT",
                                                                   "FINISH",
                                                                   "NEXT_PASS",
                                                                   "OVERLAYS",
                                                                   "NODE_ENVIRONMENTS",
                                                                   "DECALS"};

  void add_options(gl::Options& options, std::size_t count) const {
    for (std::size_t i = 0; i < count; ++i) options.set(kOptions[i], has(static_cast<Feature>(i)));
  }

  std::uint64_t bits_ = 0;
};

/// Of a scene's instances: all, and those that are masked or blended. Coverage is tested only for
/// the latter, so one plain window does not make every rasteriser sample textures.
struct SceneFeatures {
  Features all;
  Features see_through;

  SceneFeatures& operator|=(const SceneFeatures& other) {
    all |= other.all;
    see_through |= other.see_through;
    return *this;
  }

  bool has(Features::Feature feature) const { return all.has(feature); }
  bool operator==(const SceneFeatures&) const = default;
};

}  // namespace oriel
