// Fast approximate anti-aliasing (Lottes 2009): finds an edge, follows it both ways to its ends,
// and blends across it by how far along it the pixel lies.
#include "shaders/gl/screen_pass.glsl"

layout(binding = kSourceUnit) uniform sampler2DArray source;
layout(location = 1) uniform float threshold;
layout(location = 2) uniform float subpixel;

FLOAT_OUTPUT(0, color);

const float kLeastContrast = 0.03;
const int kSteps = 8;

vec4 color_at(vec3 place) {
  return textureLod(source, vec3((place.xy + 0.5) / textureSize(source, 0).xy, place.z), 0);
}

// Alpha counts as brightness, so that a dark outline on a transparent background is an edge.
float luma_at(vec3 place) {
  vec4 c = color_at(place);
  return (dot(c.rgb, vec3(0.299, 0.587, 0.114)) + 0.25) * c.a - 0.25;
}

// How far the edge runs along `way`, and how the luma at its end differs from the edge's.
vec2 edge_end(vec3 start, vec3 way, float edge_luma, float tolerance) {
  vec2 end = vec2(0);
  for (int i = 0; i < kSteps && abs(end.y) < tolerance; ++i) {
    end.x += i < 3 ? 1 : i < 6 ? 2 : 4 * (i - 5);
    end.y = luma_at(start + end.x * way) - edge_luma;
  }
  return end;
}

void run(ivec3 here) {
  vec3 p = here;
  const vec3 x = vec3(1, 0, 0);
  const vec3 y = vec3(0, 1, 0);
  float middle = luma_at(p);
  vec4 beside = vec4(luma_at(p - x), luma_at(p + x), luma_at(p - y), luma_at(p + y));
  float brightest = max(middle, max(max(beside.x, beside.y), max(beside.z, beside.w)));
  float contrast = brightest - min(middle, min(min(beside.x, beside.y), min(beside.z, beside.w)));
  vec4 own = texelFetch(source, here, 0);
  if (contrast < max(kLeastContrast, brightest * threshold)) {
    WRITE(color, own);
    return;
  }

  vec4 corners =
      vec4(luma_at(p - x - y), luma_at(p + x - y), luma_at(p - x + y), luma_at(p + x + y));
  const vec3 weights = vec3(1, 2, 1);
  vec3 row = vec3(beside.x, middle, beside.y);
  vec3 column = vec3(beside.z, middle, beside.w);
  vec3 bend_y =
      vec3(corners.x, beside.z, corners.y) + vec3(corners.z, beside.w, corners.w) - 2 * row;
  vec3 bend_x =
      vec3(corners.x, beside.x, corners.z) + vec3(corners.y, beside.y, corners.w) - 2 * column;
  bool level = dot(abs(bend_y), weights) >= dot(abs(bend_x), weights);

  vec2 rises = (level ? beside.zw : beside.xy) - middle;
  bool backward = abs(rises.x) >= abs(rises.y);
  float rise = backward ? rises.x : rises.y;
  vec3 across = (level ? y : x) * (backward ? -1 : 1);
  vec3 along = level ? x : y;
  vec2 ahead = edge_end(p + across / 2, along, middle + rise / 2, abs(rise) / 4);
  vec2 behind = edge_end(p + across / 2, -along, middle + rise / 2, abs(rise) / 4);
  vec2 nearer = ahead.x < behind.x ? ahead : behind;
  float edge_blend = nearer.y * rise > 0 ? 0.5 - nearer.x / (ahead.x + behind.x) : 0;

  float around = (2 * dot(beside, vec4(1)) + dot(corners, vec4(1))) / 12;
  float lone = smoothstep(0.0, 1.0, abs(around - middle) / contrast);
  float blend = max(edge_blend, lone * lone * subpixel);

  vec4 other = color_at(p + across);
  float alpha = mix(own.a, other.a, blend);
  WRITE(color, vec4(mix(own.rgb * own.a, other.rgb * other.a, blend) / max(alpha, 1e-6), alpha));
}
