// The colour of a triangle whose vertices have scalars, which are interpolated and then mapped.
//
// Such a vertex has in `red_green` a float, its fraction of the way along the colour map, and in
// `blue_alpha` the map's first texel in the vertex table, plus 1 if the scalar is NaN. That texel
// has the colour of NaN and the number of the map's last colour. The colours follow, the last
// twice.
#include "shaders/geometry/triangle.glsl"

vec4 map_texel(int index) { return uintBitsToFloat(texelFetch(vertex_table, index)); }

vec4 scalar_color(Triangle triangle, vec3 weights) {
  uvec3 marks = uvec3(triangle.vertices[0].blue_alpha, triangle.vertices[1].blue_alpha,
                      triangle.vertices[2].blue_alpha);
  vec3 fractions =
      uintBitsToFloat(uvec3(triangle.vertices[0].red_green, triangle.vertices[1].red_green,
                            triangle.vertices[2].red_green));
  float known = dot(weights, vec3(1) - vec3(marks & 1u));
  int first = int(marks.x & ~1u);
  vec4 head = map_texel(first);
  float place = clamp(dot(weights, fractions) / max(known, 0.5), 0.0, 1.0) * head.w;
  int below = first + 1 + int(place);
  vec3 color = mix(map_texel(below).rgb, map_texel(below + 1).rgb, fract(place));
  return vec4(known < 0.5 ? head.rgb : min(color, vec3(1)), 1);
}
