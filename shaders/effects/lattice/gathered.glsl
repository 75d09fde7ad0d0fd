// The light that the lattice gives to the middle pixel of each small square of a picture.
#include "shaders/effects/common.glsl"
#include "shaders/effects/projection.glsl"

layout(binding = kFirstGatheredUnit) uniform usampler2DArray first_gathered;
layout(binding = kSecondGatheredUnit) uniform usampler2DArray second_gathered;

struct Gathered {
  // Of the surface; where there is none, the cell is 0.
  float t;
  vec3 normal;
  // In pixels: the side of a cell; and the reciprocal of how far away what shades it is.
  float cell;
  float nearness;
  // Over a cosine lobe and over the mirror lobe: the radiance that takes the environment's place,
  // and the share of the environment that remains.
  vec4 diffuse;
  vec4 specular;
  // How much of the environment each of those shares speaks for.
  vec2 weights;
};

uvec4 pack_gathered_surface(Gathered g) {
  return uvec4(floatBitsToUint(g.t), pack_normal(g.normal), packHalf2x16(vec2(g.cell, g.nearness)),
               packHalf2x16(clamp(g.weights, 1e-4, 6e4)));
}

uvec4 pack_gathered_light(Gathered g) {
  vec4 diffuse = clamp(g.diffuse, -kMostRadiance, kMostRadiance);
  vec4 specular = min(g.specular, kMostRadiance);
  return uvec4(packHalf2x16(diffuse.xy), packHalf2x16(diffuse.zw), packHalf2x16(specular.xy),
               packHalf2x16(specular.zw));
}

Gathered unpack_gathered(uvec4 a, uvec4 b) {
  vec2 sizes = unpackHalf2x16(a.z);
  return Gathered(uintBitsToFloat(a.x), unpack_normal(a.y), sizes.x, sizes.y,
                  vec4(unpackHalf2x16(b.x), unpackHalf2x16(b.y)),
                  vec4(unpackHalf2x16(b.z), unpackHalf2x16(b.w)), unpackHalf2x16(a.w));
}

Gathered gathered_at(ivec3 square) {
  return unpack_gathered(texelFetch(first_gathered, square, 0),
                         texelFetch(second_gathered, square, 0));
}

ivec2 middle_pixel(ivec2 square, int side) {
  return min(square * side + side / 2, ivec2(view.size) - 1);
}

int square_side() {
  ivec2 squares = textureSize(first_gathered, 0).xy;
  ivec2 sides = (ivec2(view.size) + squares - 1) / squares;
  return max(sides.x, sides.y);
}

// From 0 to 1: how surely a square's surface is a given one, which is `off` tolerances away.
float likeness(Gathered other, vec3 normal, float off) {
  float turned = smoothstep(0.4, 0.9, dot(normal, other.normal)) + 1e-3;
  return other.cell > 0 ? turned / (1 + min(off * off * off * off, 1e12)) : 0.0;
}

// The same for the surface at a point, where a square has that width.
float likeness(Gathered other, ivec2 pixel, vec3 position, vec3 normal, float width) {
  vec3 offset = point_at(vec2(pixel), other.t) - position;
  return likeness(other, normal, dot(offset, normal + other.normal) / (2 * width));
}

struct Blend {
  float cell;
  vec4 diffuse;
  vec4 specular;
  float total;
};

// With nothing added, a surface is alone.
const Blend kEmptyBlend = Blend(0.0, vec4(0, 0, 0, 1e-25), vec4(0, 0, 0, 1e-25), 1e-25);

void add_to(inout Blend blend, Gathered other, float weight) {
  blend = Blend(blend.cell + weight * other.cell, blend.diffuse + weight * other.diffuse,
                blend.specular + weight * other.specular, blend.total + weight);
}

Gathered blended(Blend blend) {
  return Gathered(0.0, vec3(0, 0, 1), blend.cell / blend.total, 0.0, blend.diffuse / blend.total,
                  blend.specular / blend.total, vec2(1));
}

// For any pixel, from the four squares around it.
Gathered gathered_near(ivec3 pixel, vec3 position, vec3 normal, float pixel_width) {
  int side = square_side();
  vec2 place = vec2(pixel.xy - side / 2) / side;
  ivec2 last = textureSize(first_gathered, 0).xy - 1;
  Blend blend = kEmptyBlend;
  for (int i = 0; i < 4; ++i) {
    ivec2 corner = ivec2(i & 1, i >> 1);
    ivec2 square = clamp(ivec2(floor(place)) + corner, ivec2(0), last);
    Gathered other = gathered_at(ivec3(square, pixel.z));
    vec2 shares = max(mix(1 - fract(place), fract(place), vec2(corner)), 0.01);
    add_to(blend, other,
           shares.x * shares.y *
               likeness(other, middle_pixel(square, side), position, normal, side * pixel_width));
  }
  return blended(blend);
}
