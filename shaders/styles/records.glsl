// What a node's style asks of the device. Also compiled as C++.
#pragma once
#include "shaders/geometry/records.glsl"

const int kStyleStorage = 20;

// The upper half of Instance::flags.
const uint kUnseen = 0x10000u;
const uint kShadowless = 0x20000u;
const uint kShownFacesCast = 0x40000u;  // faces that the material hides cast no shadow
const uint kGhost = 0x80000u;
const uint kStyled = 0x100000u;  // Look::label is the number of a StyleRecord, which has the label
const uint kRanged = 0x200000u;
const uint kRangeFades = 0x400000u;  // it is blended only while its range fades it
const uint kWiresOver = 0x800000u;
const uint kWiresOnly = 0x1000000u;
const uint kOverlaid = 0x2000000u;
const uint kExactColor = 0x4000000u;
const uint kShedsDecals = 0x80000000u;
const uint kStaysVisible = 0x8000000u;  // see widened_to_show
const uint kGlass = 0x10000000u;        // by its material; rays find its shadow, so no map has it
const uint kBareTerrain = 0x20000000u;  // a height map without a material, which is no mirror

struct StyleRecord {
  vec2 range;
  float fade;
  float opacity;
  vec4 wire_color;
  // These four replace those of the Look, for the overlay.
  uint red_green;
  uint blue_alpha;
  uint metallic_roughness;
  uint material;
  float wire_width;
  uint label;
  vec2 unused;
};

// Whether it takes no levels of detail: its edges show, or it is see-through or leafy.
SHARED bool stays_whole(uint flags) {
  return (flags & kPatterned) != 0u && (flags & (kWiresOver | kMasked | kBlended | kSways)) != 0u;
}

// How much shows of something at that distance from the eye. A range that starts at the eye does
// not fade there.
SHARED float range_share(IN(vec2) range, float fade, float distance) {
  float inside = min(range.y - distance, range.x > 0.0f ? distance - range.x : fade);
  return inside < 0.0f ? 0.0f : (inside >= fade ? 1.0f : inside / fade);
}
