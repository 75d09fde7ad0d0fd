// Samples that are shared out among the pixels of a block.
#include "shaders/gl/dialect.glsl"

// Each pixel of a 4x4 block takes another sixteenth of the samples. In Bayer's order.
int turn_of(ivec2 pixel) {
  int mixed = pixel.x ^ pixel.y;
  return (mixed & 1) * 8 + (pixel.y & 1) * 4 + (mixed & 2) + (pixel.y >> 1 & 1);
}

// Point `index` of `count` that are spread evenly over the unit square.
vec2 spread(int index, int count) {
  return vec2((index + 0.5) / count, fract(0.31 + 0.618034 * index));
}

// A mirror direction, from the GGX distribution of normals.
vec3 mirror_sample(vec3 to_eye, vec3 normal, float alpha, vec2 random) {
  vec3 tangent = normalize(cross(normal, abs(normal.z) < 0.9 ? vec3(0, 0, 1) : vec3(1, 0, 0)));
  float slope = alpha * sqrt(random.x / (1 - random.x));
  vec3 across =
      cos(2 * kPi * random.y) * tangent + sin(2 * kPi * random.y) * cross(normal, tangent);
  return reflect(-to_eye, normalize(normal + slope * across));
}
