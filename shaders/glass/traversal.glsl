// Finds where a ray next crosses a surface. Nothing else knows that there are trees: the rest of
// the tracer calls choose_world(), next_crossings() and body_at().
#include "shaders/geometry/shapes.glsl"
#include "shaders/glass/inputs.glsl"
#include "shaders/styles/style.glsl"

struct Crossing {
  float t;
  uint body;  // for body_at(); or kNothing
  uint record;
  uint face;  // for a shape, its packed normal
  bool entering;
};

// A query passes over all up to `after`, and all from `reach` on. The direction has unit length.
struct Query {
  Ray ray;
  Crossing after;
  float reach;
  bool only_glass;
  uint skipped_flags;
};

Crossing no_crossing(float t) { return Crossing(t, kNothing, kNothing, 0u, false); }

// Surfaces that are nearer to each other than this, at `t` along a ray, touch.
float touching(Ray ray, float t) { return 2e-5 * (length(ray.origin) + abs(t)) + 4e-6; }

uvec4 tree_texel(uint place) { return texelFetch(vertex_table, int(place)); }

Body body_at(uint body) {
  uvec4 a = tree_texel(body);
  vec4 b = uintBitsToFloat(tree_texel(body + 1));
  return Body(a.x, a.y, a.z, a.w, b.xyz, b.w);
}

// Of the view's world.
vec3 tree_corner;
uvec2 tree_roots;

// False if the view's world has no glass, and so no trees.
bool choose_world() {
  int low = 0;
  for (int high = glass_inputs.world_count - 1; low < high;) {
    int middle = (low + high) / 2;
    if (int(tree_texel(glass_inputs.first_world + kWorldTexels * middle).w) < view.world) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  uint place = glass_inputs.first_world + kWorldTexels * low;
  uvec4 head = tree_texel(place);
  tree_corner = to_eye_space(uintBitsToFloat(head.xyz), vec3(0));
  tree_roots = tree_texel(place + 1).xy;
  return glass_inputs.world_count > 0 && int(head.w) == view.world;
}

// A total order, so that the result does not depend on the shape of a tree.
bool precedes(Crossing a, Crossing b) {
  return a.t != b.t ? a.t < b.t : (a.record != b.record ? a.record < b.record : a.face < b.face);
}

// A ray that meets an edge meets each of its faces.
bool repeats(Crossing a, Crossing b, float margin) {
  return a.record == b.record && a.entering == b.entering && abs(a.t - b.t) <= margin;
}

// The nodes that wait to be visited. A thread's own array would be carried through every branch of
// the loops around it, so a compute shader keeps them in shared memory.
#if COMPUTE_STAGE
const int kMostThreads = TRACING != 0 ? 64 : 128;
shared uint waiting_nodes[2 * kTreeDepth * kMostThreads];
#define WAITING(index) waiting_nodes[(index) * kMostThreads + int(gl_LocalInvocationIndex)]
#else
uint waiting_nodes[2 * kTreeDepth];
#define WAITING(index) waiting_nodes[index]
#endif

// The query that is being answered, its nearest two so far, and the depth beyond which nothing can
// join them.
Query asked;
Crossing nearest_crossing;
Crossing second_crossing;
float crossing_limit;

void offer(Crossing found) {
  float margin = touching(asked.ray, found.t);
  if (found.t < crossing_limit && precedes(asked.after, found) &&
      !repeats(asked.after, found, margin)) {
    if (precedes(found, nearest_crossing)) {
      second_crossing = nearest_crossing;
      nearest_crossing = found;
      crossing_limit = min(found.t + 2 * margin, asked.reach);
    } else if (precedes(found, second_crossing)) {
      second_crossing = found;
    }
  }
}

// The signs of three areas decide (Woop, Benthin and Wald 2013). A ray that is within rounding of
// an edge meets both its faces, so none slips between. The rows of `frame` are two axes across the
// ray, and one that gives t.
void offer_triangle(Crossing body, uint place, vec3 origin, mat3 frame) {
  uvec4 first = tree_texel(place);
  vec3 to_first = uintBitsToFloat(first.xyz) - origin;
  vec3 a = frame * to_first;
  vec3 b = frame * (uintBitsToFloat(tree_texel(place + 1).xyz) - origin);
  vec3 c = frame * (uintBitsToFloat(tree_texel(place + 2).xyz) - origin);
  vec3 x = vec3(a.x, b.x, c.x);
  vec3 y = vec3(a.y, b.y, c.y);
  vec3 areas = x.yzx * y.zxy - y.yzx * x.zxy;
  float total = areas.x + areas.y + areas.z;
  vec3 edges = abs(x.yzx - x.zxy) + abs(y.yzx - y.zxy);
  vec3 rounding = 2e-7 * (largest(abs(to_first)) + edges) * edges;
  if (total != 0 && all(greaterThanEqual(areas * sign(total), -rounding))) {
    vec3 weights = max(areas / total, 0.0);
    float t = dot(weights, vec3(a.z, b.z, c.z)) / (weights.x + weights.y + weights.z);
    offer(Crossing(t, body.body, body.record, first.w, total < 0));
  }
}

void offer_shape(Crossing body, uint kind, mat3 to_shape, Ray local) {
  float stretch = uintBitsToFloat(look_at(body.record).piece);
  Span span;
  if ((kind == kCylinder || kind == kCone) && stretch < 0) {
    span = glyph_span(kind, stretch, to_shape, local.origin, local.direction);
  } else {
    span = shape_span(kind, stretch, local.origin, local.direction);
  }
  if (span.enter < span.leave) {
    offer(Crossing(span.enter, body.body, body.record, pack_normal(span.enter_normal * to_shape),
                   true));
    offer(Crossing(span.leave, body.body, body.record, pack_normal(span.leave_normal * to_shape),
                   false));
  }
}

vec3 rates_of(vec3 direction) {
  return 1 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// Where a ray enters a box, or kHuge if it misses that between `from` and the limit.
float box_entry(uvec4 low, uvec4 high, vec3 origin, vec3 rates, float from) {
  vec3 a = (uintBitsToFloat(low.xyz) - origin) * rates;
  vec3 b = (uintBitsToFloat(high.xyz) - origin) * rates;
  float enter = max(largest(min(a, b)), from);
  float leave = min(-largest(-max(a, b)), crossing_limit);
  return enter <= leave + 1e-6 * abs(leave) ? enter : kHuge;
}

// Gives the next crossing. `touched` becomes one that is in the same place, or none.
Crossing next_crossings(Query query, out Crossing touched) {
  asked = query;
  nearest_crossing = second_crossing = no_crossing(kHuge);
  crossing_limit = query.reach;
  float from = query.after.t - touching(query.ray, query.after.t);
  uint world_root = query.only_glass ? tree_roots.x : tree_roots.y;
  vec3 world_rates = rates_of(query.ray.direction);

  int count = 0;
  // How many were waiting when a mesh was entered, or -1 outside any.
  int outer_count = -1;
  uint root = world_root;
  vec3 origin = query.ray.origin - tree_corner;
  vec3 rates = world_rates;
  mat3 frame = mat3(1);
  Crossing body = no_crossing(0);
  for (uint next = 0;;) {
    while (next <= kPlaceMask) {
      uvec4 a = tree_texel(root + next);
      uvec4 b = tree_texel(root + next + 2);
      float to_a = box_entry(a, tree_texel(root + next + 1), origin, rates, from);
      float to_b = box_entry(b, tree_texel(root + next + 3), origin, rates, from);
      next = to_a <= to_b ? a.w : b.w;
      if (max(to_a, to_b) < kHuge) {
        WAITING(count++) = to_a <= to_b ? b.w : a.w;
      } else if (min(to_a, to_b) == kHuge) {
        next = kNoChild;
        if (count > max(outer_count, 0)) next = WAITING(--count);
      }
    }
    uint place = root + (next & kPlaceMask);
    if (next != kNoChild && outer_count >= 0) {
      for (uint i = 0; i < next >> kCountShift; ++i) {
        offer_triangle(body, place + i * kTriangleTexels, origin, frame);
      }
    } else if (next != kNoChild) {
      uvec4 item = tree_texel(place);
      body = Crossing(0.0, place, item.x, 0u, false);
      Instance instance = instance_at(item.x);
      uint flags = instance.flags;
#if STYLES
      if ((flags & kRanged) != 0u) flags = ranged_flags(instance, style_at(flags, look_at(item.x)));
#endif
      mat3 to_body = inverse(axes_of(instance));
      Ray local =
          Ray(to_body * (query.ray.origin - origin_of(instance)), to_body * query.ray.direction);
      bool wanted = (flags & query.skipped_flags) == 0u;
      if (wanted && (flags & kKindMask) == kMesh) {
        vec3 along = normalize(local.direction);
        vec3 across = tangent_near(vec3(0), along);
        frame = transpose(mat3(across, cross(along, across), along / length(local.direction)));
        outer_count = count;
        root = item.y;
        origin = local.origin;
        rates = rates_of(local.direction);
        // Its root waits like any node. A `continue` here slows a GPU down.
        WAITING(count++) = 0u;
      } else if (wanted) {
        offer_shape(body, flags & kKindMask, to_body, local);
      }
    }
    if (count == 0) break;
    if (count == outer_count) {
      outer_count = -1;
      root = world_root;
      origin = query.ray.origin - tree_corner;
      rates = world_rates;
    }
    next = WAITING(--count);
  }

  float margin = touching(query.ray, nearest_crossing.t);
  touched = second_crossing;
  if (touched.t > nearest_crossing.t + margin || repeats(nearest_crossing, touched, margin)) {
    touched.body = kNothing;
  }
  return nearest_crossing;
}
