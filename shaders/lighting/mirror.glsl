// What a lobe on the ground gathers from the mirrored picture.
#include "shaders/lighting/ground.glsl"
#include "shaders/lighting/recipient.glsl"
#include "shaders/lighting/shading.glsl"

// With mipmaps, and flipped from left to right. A layer for each camera has premultiplied radiance;
// after those come the layers of mirror_spread.comp.
layout(binding = kReflectionUnit) uniform sampler2DArray mirror_pictures;

const int kMirrorTaps = 32;

bool lies_on_ground(Surface surface) {
  return surface.normal.z > 0.9999 &&
         abs(height_above_ground(surface.position)) <= ground_tolerance(surface.position);
}

// `at` and `blur` are in pixels of the whole picture, which has this size.
vec4 mirror_at(vec2 at, vec2 size, int layer, float blur) {
  float level = log2(max(blur * textureSize(mirror_pictures, 0).x / size.x, 1.0));
  return textureLod(mirror_pictures, vec3(1 - at.x / size.x, at.y / size.y, layer), level);
}

// The sky is still to be added, times 1 - alpha.
vec4 mirror_image(int camera, vec2 size, vec3 mirrored, float alpha) {
  vec3 ray = normalize(ray_at(recipient.pixel).direction);
  mat2x3 steps = steps_on_plane(recipient.pixel, recipient.t, ray);
  mat2x3 screen = mat2x3(normalize(steps[0]), normalize(steps[1]));
  vec2 center = recipient.pixel + vec2(0.5, view.top_row + 0.5);
  float angle = 2 * alpha * ground.blur * ground.blur;

  // What stands on the ground is sharp, and what is far from it is not. Each guess at the spread
  // narrows the search for the next.
  float spread = size.y;
  for (int i = 0; i < 4; ++i) {
    vec2 near = vec2(0);
    for (int corner = 0; corner < 4; ++corner) {
      vec2 side = vec2(corner & 1, corner >> 1) - 0.5;
      near += mirror_at(center + side * (angle * spread), size, shading.camera_count + camera,
                        angle * spread)
                  .xy;
    }
    spread = (near.x + 0.02 * spread) / (near.y + 0.02);
  }
  // A normal map turns the ray.
  center += (mirrored * vec3(1, 1, -1) - ray) * screen * min(spread, size.y);

  // Toward grazing the lobe narrows from side to side, which draws reflections out.
  vec3 aside = tangent_near(cross(ray, vec3(0, 0, 1)), ray);
  float narrowing = max(-ray.z, 0.1);
  float width = angle * spread;
  mat2 axes = mat2(cross(ray, aside) * screen * width, aside * screen * (width * narrowing));
  int taps = width > 0.25 ? kMirrorTaps : 1;
  vec4 sum = vec4(0);
  int i = 0;
  do {
    // A spiral whose density is the lobe's, but for its far tail. Each tap is as blurred as they
    // are apart.
    float share = taps > 1 ? 0.9 * (i + 0.5) / taps : 0.0;
    vec2 point = sqrt(share / (1 - share)) * vec2(cos(2.39996 * i), sin(2.39996 * i));
    sum += mirror_at(center + axes * point, size, camera,
                     0.35 * width * sqrt(narrowing) / (1 - share));
  } while (++i < taps);
  return sum / taps;
}
