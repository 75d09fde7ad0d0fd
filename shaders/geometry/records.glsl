// What the device knows about a scene's geometry. Also compiled as C++.
//
// A position is a cell, a multiple of kCellSize, plus an offset. Passes subtract the eye's cell and
// offset separately and then work in "eye space": the world's axes, with the eye at the origin.
#pragma once
#include "shaders/gl/dialect.glsl"

CONSTANT float kCellSize = 16.0f;

// Instance::flags begins with the kind of shape, numbered as ShapeKind.
const uint kKindMask = 7u;
const uint kBox = 1u;
const uint kEllipsoid = 2u;
const uint kCapsule = 3u;
const uint kCylinder = 4u;
const uint kCone = 5u;
const uint kPlane = 6u;
const uint kMesh = 7u;
const uint kMirrored = 8u;
const uint kSolid = 16u;      // its back faces are hidden from any eye outside it
const uint kFrontOnly = 32u;  // the material never shows back faces
const uint kBothSides = 64u;  // back faces show through front faces
const uint kMasked = 128u;
const uint kBlended = 256u;
const uint kPatterned = 512u;  // a texture or vertex colours make its colour vary
const uint kExtras = 1024u;    // each of its vertices is followed by a VertexExtras
const uint kXray = 2048u;      // it joins the blend pass too, for where it is hidden
const uint kSways = 4096u;
const uint kBillboardShift = 13u;    // two bits of Billboard
const uint kVertexScalars = 32768u;  // see scalars.glsl

// In the place of a capsule's stretch: a cylinder is a line, and a cone an arrow or a contact.
CONSTANT float kGlyph = -1.0f;
CONSTANT float kContactGlyph = -2.0f;

// One shape, or one piece of a mesh, where it stands now. The axes map the mesh, or a shape that
// fills -1 to 1, to the world. The bounding sphere's centre and the origin are offsets in the cell.
struct Instance {
  vec3 center;
  float radius;  // negative if it is hidden
  vec3 cell;
  uint flags;
  vec3 axis_x;
  float origin_x;
  vec3 axis_y;
  float origin_y;
  vec3 axis_z;
  float origin_z;
};

// The part of an instance that seldom changes. Colour and material are already multiplied, and
// fractions are pairs of 16-bit numbers.
struct Look {
  uint red_green;
  uint blue_alpha;
  uint metallic_roughness;
  uint material;  // its first texel in the table
  uint id;
  uint label;
  uint piece;  // for a capsule, the bits of the float: half its length over its radius
  uint first_vertex;
};

struct Vertex {
  vec3 position;
  uint normal;
  vec2 uv;
  uint red_green;
  uint blue_alpha;
};

struct VertexExtras {
  vec2 uv_1;
  vec2 uv_2;
  vec2 uv_3;
  uint tangent;
  float handedness;  // 0 if the mesh gives no tangents
};

const uint kMaxLods = 8u;

// Levels of detail for one use. The first is the whole piece.
struct Lods {
  uint first_face[kMaxLods];
  uint face_count[kMaxLods];
  float error[kMaxLods];
  uint count;
};

// Each use must keep something else: shape and normals; those and a pattern's place; shape alone.
const uint kPlainLods = 0u;
const uint kPatternedLods = 1u;
const uint kShadowLods = 2u;
const uint kLodUses = 3u;

// Nearby triangles of one mesh, culled and simplified together. Lengths are in bounding radii.
struct Piece {
  Lods lods[kLodUses];
  float mesh_radius;
};

// A camera, one sample position of a camera, or a shadow tile. Pixel centres are integers, and a
// ray's parameter t is its depth along `forward`; for a fisheye, its length. 256 bytes.
struct View {
  // Eye space to homogeneous pixel coordinates; with a lens, to the camera's own axes.
  vec4 row_x;
  vec4 row_y;
  vec4 row_w;
  vec4 sides[4];  // planes that face into the view
  vec3 forward;
  float orthographic;  // 1 or 0
  // ray_0 + x * ray_x + y * ray_y is a ray's direction or, if orthographic, its origin.
  vec3 ray_x;
  float near;
  vec3 ray_y;
  float far;
  vec3 ray_0;
  float lod_scale;  // the error allowed at t = 1, in metres
  vec3 cell;
  float depth_scale;  // the depth buffer holds depth_scale * t + depth_bias, over w
  vec3 offset;
  float depth_bias;
  vec2 size;
  vec2 jitter;  // of its sample, from the pixel's centre; without a lens, rows and rays have it too
  int world;
  uint skipped_instance;
  float anisotropy;
  float shadow_scale;  // floor(log2(t * shadow_scale)) is the shadow level
  int first_shadow_level;
  int last_shadow_level;
  int first_shadow_page;
  int top_row;  // in the whole picture, if this is a strip; -1 for a map of shelter
};

// The uniform block that OpenGL promises holds so many.
const int kViewsInBlock = 64;

// What a raster pass draws.
const int kOpaquePass = 0;  // all but blended surfaces
const int kBlendPass = 1;   // blended surfaces, into a list for each pixel
const int kExactPass = 2;   // whatever depth, id and normal show
const int kShadowPass = 3;
const int kLatticePass = 4;  // both sides of all that casts shadows; compute only

SHARED uint lod_use(int pass, uint flags) {
  if (pass == kShadowPass) return kShadowLods;
  return (flags & kPatterned) != 0u ? kPatternedLods : kPlainLods;
}

// Octahedral encoding (Cigolle et al. 2014). Each axis is encoded exactly.
SHARED uint pack_normal(IN(vec3) n) {
  vec2 p = vec2(n) / (abs(n.x) + abs(n.y) + abs(n.z));
  vec2 folded = vec2(p.x < 0.0f ? abs(p.y) - 1.0f : 1.0f - abs(p.y),
                     p.y < 0.0f ? abs(p.x) - 1.0f : 1.0f - abs(p.x));
  return packSnorm2x16(n.z < 0.0f ? folded : p);
}

SHARED vec3 unpack_normal(uint bits) {
  vec2 p = unpackSnorm2x16(bits);
  float z = 1.0f - abs(p.x) - abs(p.y);
  float fold = max(-z, 0.0f);
  return normalize(vec3(p.x + (p.x < 0.0f ? fold : -fold), p.y + (p.y < 0.0f ? fold : -fold), z));
}
