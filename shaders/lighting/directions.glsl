// Where a direction lies in an image of all of them.
#include "shaders/gl/dialect.glsl"

vec2 panorama_place(vec3 d) {
  return vec2(0.5 - atan(d.y, d.x + 1e-30) / (2 * kPi), atan(length(d.xy), d.z) / kPi);
}

// Faces are numbered +X, -X, +Y, -Y, +Z, -Z.
int cube_face(vec3 d) {
  vec3 a = abs(d);
  if (a.z >= max(a.x, a.y)) return d.z < 0 ? 5 : 4;
  return a.x >= a.y ? (d.x < 0 ? 1 : 0) : (d.y < 0 ? 3 : 2);
}

// Right, down and forward, for that face's camera. renderer/lighting/cube.hpp has its axes.
vec3 on_cube_face(int face, vec3 d) {
  vec3 turned = face >= 4 ? d : face < 2 ? d.yzx : d.zxy;
  return (face & 1) != 0 ? turned * vec3(-1, 1, -1) : turned;
}
