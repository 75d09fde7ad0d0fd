// A material's draw state, and the wind. Also compiled as C++.
#pragma once
#include "shaders/gl/dialect.glsl"

// It follows the MaterialRecord in the table.
struct DrawRecord {
  uint state;
  int priority;
  int reference;
  uint outline;  // three display bytes, and a width in pixels; or 0
  vec2 fade_range;
  float proximity;
  float depth_offset;
  vec4 xray_color;
  // For the next pass, these replace the first four words of a Look. Without one, they are 0.
  uvec4 next_look;
  vec4 plant;  // the root's place, the height from there, strength over stiffness, and flutter
};

const int kDrawTexels = 5;
// A material and its next passes.
const int kMostPasses = 4;

// DrawRecord::state begins with three bits of blend mode, and two of distance fade.
const uint kMix = 0u;
const uint kAdd = 1u;
const uint kSubtract = 2u;
const uint kMultiply = 3u;
const uint kPremultiplied = 4u;
const uint kFadeShift = 3u;
const uint kPixelAlpha = 1u;
const uint kPixelDither = 2u;
const uint kObjectDither = 3u;
// It shows if its reference is less than the stencil, and so on.
const uint kIfLess = 0x20u;
const uint kIfEqual = 0x40u;
const uint kIfGreater = 0x80u;
// Of the opaque surface.
const uint kShowsInFront = 0x100u;
const uint kShowsBehind = 0x200u;
const uint kShowsXray = 0x400u;
const uint kBodiless = 0x800u;  // it has no depth, id or shadow
const uint kStencils = 0x1000u;
const uint kHashed = 0x2000u;
const uint kCoversByAlpha = 0x4000u;
const uint kBackOnly = 0x8000u;
const uint kWindAxisShift = 16u;

struct Wind {
  vec2 direction;
  float speed;
  float gusts;
  vec4 phases;   // of gusts, their meander, and a plant's swing along and across the wind
  vec2 flutter;  // its strength and phase
  vec2 load;     // of water and of snow, times the damping
};

// What a picture's settings give all materials.
const int kMaterialBlock = 2;
struct MaterialInputs {
  Wind wind;
  uvec4 debug_view;  // x is a MaterialView
};

// Of a plant's height: the furthest that its tip leans, and that a flutter of 1 moves it each way.
CONSTANT float kMostLean = 0.7f;
CONSTANT float kMostFlutter = 0.04f;
