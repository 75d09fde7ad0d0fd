// The scene as walls between the cells of a grid. Two neighbours have a wall if a surface crosses
// the line between their centres, so whatever is closed stays closed, however thin it is. Each cell
// keeps its own side of a wall: the surface nearest to its centre, and the light that leaves that.
//
// Cells are numbered brick by brick. A cell has a word with a bit for each of its sides that is a
// wall, and one for each that is a filter. A brick's word has four bits for each side: the layers
// along that axis in which some cell has either. Its second word has the same, and above them its
// gap: the distance in bricks to the nearest that is not empty.
#include "shaders/effects/bindings.glsl"
#include "shaders/effects/lattice/records.glsl"
#include "shaders/geometry/records.glsl"
#include "shaders/gl/shared_exponent.glsl"

layout(std140, binding = kLatticeBlock) uniform BoundLattice { LatticeBlock lattice; };
layout(binding = kLatticeImage, r32ui) uniform restrict uimageBuffer lattice_words;
// The same memory. No pass reads a word that another of its threads writes.
layout(binding = kLatticeUnit) uniform usamplerBuffer lattice_texels;

// Side 2a faces down axis a, and side 2a + 1 up it.
const uint kWall = 1u;
const uint kFilter = 64u;
// A filter's light word holds three sums of 10 bits: the stops that it takes, times this.
const float kStepsInStop = 24;

uvec3 unpack_stops(uint word) { return uvec3(word, word >> 10, word >> 20) & 1023u; }

uint lattice_word(int index) { return texelFetch(lattice_texels, index).x; }
void set_lattice_word(int index, uint word) { imageStore(lattice_words, index, uvec4(word)); }

int brick_number(ivec4 bricks, ivec3 brick) {
  return bricks.w + (brick.z * bricks.y + brick.y) * bricks.x + brick.x;
}

int cell_number(ivec4 bricks, ivec3 cell) {
  ivec3 within = cell & 3;
  return brick_number(bricks, cell >> 2) * kBrickCells + within.z * 16 + within.y * 4 + within.x;
}

bool has_cell(ivec4 bricks, ivec3 cell) {
  return all(lessThan(uvec3(cell), uvec3(bricks.xyz * kBrickSide)));
}

int level_of_brick(int number) {
  int level = 0;
  for (int i = 1; i < kMostLatticeLevels; ++i) {
    level += int(i < lattice.level_count && number >= lattice.levels[i].bricks.w);
  }
  return level;
}

ivec3 brick_at(ivec4 bricks, int number) {
  number -= bricks.w;
  return ivec3(number % bricks.x, number / bricks.x % bricks.y, number / (bricks.x * bricks.y));
}

int side_word(int cell, int side, int word) {
  return lattice.sides + (6 * cell + side) * kSideWords + word;
}

// A shape is, from the top: 6 bits of nearness to the centre, so that the nearest is the greatest;
// 12 of the normal that faces the centre; and 14 of the root of the albedo.
const vec3 kAlbedoSteps = vec3(31, 31, 15);

uint pack_shape(float away, vec3 normal, vec3 albedo, float dither) {
  uvec2 folded = uvec2(unpackSnorm2x16(pack_normal(normal)) * 31 + 31.5);
  uvec3 color = uvec3(min(sqrt(max(albedo, 0.0)) * kAlbedoSteps + dither, kAlbedoSteps));
  return (63u - min(uint(away * 64), 63u)) << 26 | folded.x << 20 | folded.y << 14 | color.r << 9 |
         color.g << 4 | color.b;
}

float shape_distance(uint shape) { return (63.5 - float(shape >> 26)) / 64; }

// Its components' sizes add up to 1.
vec3 shape_normal(uint shape) {
  vec2 p = vec2(uvec2(shape >> 20, shape >> 14) & 63u) / 31 - 1;
  float z = 1 - abs(p.x) - abs(p.y);
  return vec3(p - sign(p) * max(-z, 0.0), z);
}

vec3 shape_albedo(uint shape) {
  vec3 root = vec3(uvec3(shape >> 9, shape >> 4, shape) & uvec3(kAlbedoSteps)) / kAlbedoSteps;
  return root * root;
}

// A glow has 5 bits of nearness, over radiance that lacks the lowest bits of each colour.
uint pack_glow(float away, vec3 radiance) {
  uint bits = pack_radiance(radiance);
  return (31u - min(uint(away * 32), 31u)) << 27 | bits >> 20 << 15 | (bits >> 10 & 255u) << 7 |
         (bits >> 2 & 127u);
}

vec3 unpack_glow(uint glow) {
  return unpack_radiance(glow >> 15 << 20 | (glow >> 7 & 255u) << 10 | (glow & 127u) << 2);
}

// The entry of the list of sides that this thread takes, as 8 times the cell plus the side; or -1.
#if COMPUTE_STAGE
int listed_side() {
  int place = int((gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * kListGroup +
                  gl_LocalInvocationID.x);
  return place < int(lattice_word(kListLengthWord)) ? int(lattice_word(lattice.list + place)) : -1;
}
#endif
