// Follows one path from the eye through glass, and shades what its branches end on.
//
// A path is a bundle of equal parts. An interface sends a whole number of them each way, rounded by
// chance, so it loses no light, and a faint reflection is a small error, not a rare large one.
#include "shaders/glass/seen.glsl"
// Which these use.
#include "shaders/glass/media.glsl"
#include "shaders/glass/sampler.glsl"
#include "shaders/glass/scatter.glsl"

// The lesser branch goes first, so no more wait than the parts can be halved.
const int kMostWaiting = 4;
const int kParts = 1 << kMostWaiting;
const int kMostCrossings = 512;
const vec3 kGivenUp = vec3(1, 0, 1);

struct Branch {
  Ray ray;
  vec3 weight;
  uint media;
  int parts;
  int bounces;
  bool mirrored;  // it has been reflected, and so shows the environment, not the background
  float width;    // of a pixel, at its origin
  float blur;     // the alpha of a lobe in which to look up the environment
};

Branch waiting_branches[kMostWaiting];
int waiting_count;

void keep_waiting_slots() {
  kept_slots = 0u;
  for (int i = 0; i < kMostWaiting; ++i) {
    if (i < waiting_count) kept_slots |= waiting_branches[i].media;
  }
}

bool is_traced(Crossing crossing) {
  return crossing.body != kNothing &&
         is_traced(flags_at(crossing.record), look_at(crossing.record));
}

// 0 for all but a traced solid.
uint rank_of(Crossing crossing) { return is_traced(crossing) ? body_at(crossing.body).rank : 0u; }

// A solid's colour tints light once, half at each of its faces.
vec3 face_tint(Crossing crossing) {
  Look look = look_at(crossing.record);
  return sqrt(unpack_color(look.red_green, look.blue_alpha).rgb);
}

// Walks up to `start` from far behind the eye, to find the solids that it is in. True if there are
// any, or glass lies ahead.
bool finds_glass(Ray ray, float start, out uint media) {
  media = 0u;
  Query query = Query(ray, no_crossing(-1e29), 1e29, true, kUnseen);
  for (int count = 0; count < kMostCrossings; ++count) {
    Crossing touched;
    query.after = next_crossings(query, touched);
    if (query.after.body == kNothing) return false;
    if (query.after.t >= start) break;
    if (rank_of(query.after) != 0u) cross_into(media, 0u, query.after);
  }
  return true;
}

// Sends the branch on in one direction, and leaves the other waiting if it gets any parts.
void fork(inout Branch branch, Scattered scattered, vec3 position, vec3 lift, uint beyond,
          vec3 tint, float random) {
  float share = scattered.reflectance;
  int parts = min(int(branch.parts * share + random), branch.parts);
  // The first reflection is the one that the eye would find noise in.
  bool exact = branch.bounces == 0 && share > 0 && share < 1;
  if (exact) parts = clamp(parts, 1, branch.parts - 1);
  if (!exact) share = float(parts) / branch.parts;

  ++branch.bounces;
  Branch back = branch;
  back.ray = Ray(position + lift, scattered.reflected);
  back.weight *= share;
  back.parts = parts;
  back.mirrored = true;
  branch.ray = Ray(position - lift, scattered.passed);
  branch.weight *= (1 - share) * tint;
  branch.parts -= parts;
  branch.media = beyond;
  if (parts == 0) return;

  bool back_first = branch.parts == 0 || parts < branch.parts;
  Branch later = back;
  if (back_first) {
    later = branch;
    branch = back;
  }
  if (later.parts == 0) return;
  for (int i = 0; i < kMostWaiting; ++i) {
    if (i == waiting_count) waiting_branches[i] = later;
  }
  ++waiting_count;
  kept_slots |= later.media;
}

// Of two surfaces that touch, `first` becomes the one that counts: an opaque one, or the solid of
// greater rank. `second` stays only if both are solids, which are then crossed as one interface.
void settle_contact(inout Crossing first, inout Crossing second) {
  if (second.body == kNothing) return;
  uvec2 ranks = uvec2(rank_of(first), rank_of(second));
  bool opaque = (flags_at(second.record) & (kBlended | kMasked)) == 0u;
  if (is_traced(first) && (opaque || ranks.y > ranks.x)) {
    Crossing other = first;
    first = second;
    second = other;
  }
  if (min(ranks.x, ranks.y) == 0u) second.body = kNothing;
}

Layer shade_crossing(Branch branch, Crossing crossing, vec3 normal, float width, int camera) {
  vec3 across = tangent_near(vec3(0), branch.ray.direction) * width;
  path_ray = branch.ray;
  path_steps = mat2x3(across, cross(branch.ray.direction, across));
  on_path = true;
  Layer layer =
      shade_styled(path_pixel, camera,
                   Hit(crossing.record, crossing.face, pack_normal(normal), crossing.t), 0.0);
  on_path = false;
  return layer;
}

// The radiance along a ray of the camera, and 1; or -1 if it starts inside glass; or zeros if the
// first thing that it meets is not glass. `next` is the ray of the next pixel.
vec4 follow_path(Ray ray, Ray next, int camera, out bool crowded_eye) {
  float start = view.near * length(ray.direction);
  float far = min(view.far * length(ray.direction), 1e29);
  ray.direction = normalize(ray.direction);
  float spread = distance(ray.direction, normalize(next.direction));
  Branch branch =
      Branch(ray, vec3(1), 0u, kParts, 0, false, distance(ray.origin, next.origin), 0.0);
  waiting_count = 0;
  bool found = finds_glass(ray, start, branch.media);
  crowded_eye = crowding_record != kNothing;
  if (!found) return vec4(0);

  vec4 sum = vec4(0, 0, 0, branch.media != 0u ? -1 : 0);
  Crossing last = no_crossing(start);
  for (int crossings = 0;;) {
    Crossing touched;
    Crossing crossing =
        next_crossings(Query(branch.ray, last, sum.a == 0 ? far : 1e29, false, kUnseen), touched);
    bool ended = crossing.body == kNothing;
#if HAS_MEDIA
    // The shading pass has the fog up to the first glass.
    if (sum.a != 0 && branch.media == 0u) {
      Sight sight =
          Sight(branch.ray.origin + last.t * branch.ray.direction, branch.ray.direction, 1.0);
      Veil crossed = media_veil(path_pixel, camera, sight, ended ? kEndless : crossing.t - last.t);
      sum.rgb += branch.weight * crossed.added;
      branch.weight *= crossed.passed;
    }
#endif
    if (ended) {
      if (sum.a == 0) return sum;
      vec3 direction = branch.ray.direction;
      sum.rgb +=
          branch.weight * (branch.mirrored ? specular_environment(direction, direction, branch.blur)
                                           : background(direction, branch.blur));
    } else {
      Body medium = medium_of(branch.media);
      branch.weight *= exp(-medium.absorption * (crossing.t - last.t));
      last = crossing;
      Crossing later = touched;
      settle_contact(crossing, touched);
      if (touched.body != kNothing) last = later;

      Instance instance = instance_at(crossing.record);
      Look look = look_at(crossing.record);
      Body body = body_at(crossing.body);
      bool glass = is_traced(instance.flags, look);
      bool solid = glass && body.rank != 0u;
      bool shows =
          solid || crossing.entering || shows_back_faces(kBlendPass, instance.flags, -kHuge);
      bool blended = (instance.flags & kBlended) != 0u;
      uint beyond = branch.media;
      met.ratio = glass ? 1 / body.ior : 0.0;
      met.leaving = solid && !crossing.entering;
      if (solid) {
        bool outermost = cross_into(beyond, branch.media, crossing);
        if (touched.body != kNothing && cross_into(beyond, branch.media, touched)) {
          branch.weight *= face_tint(touched);
        }
        Body other = medium_of(beyond);
        met.ratio = medium.ior / other.ior;
        shows = !same_solid(medium, other);
        if (!shows && outermost) branch.weight *= face_tint(crossing);
        if (!shows) branch.media = beyond;
      }
      // The shading pass has what blends in front of glass.
      if (sum.a == 0 && !glass && blended) shows = false;
      if (sum.a == 0 && shows && !glass && (instance.flags & kMasked) == 0u) return sum;

      if (shows) {
        uint dimension = 4 * branch.bounces + (branch.mirrored ? 1024 : 0);
        light_sample = sample_pair(dimension + 1);
        // On a branch that is there by chance, a highlight would be a firefly.
        met.glints = 2 * branch.parts >= kParts;
        Normals normals = normals_at(branch.ray, crossing, instance, look);
        float width = branch.width + spread * crossing.t;
        Layer layer = shade_crossing(branch, crossing, normals.shading, width, camera);
        bool spent = glass && branch.bounces >= glass_inputs.max_bounces;
        if (met.cut_away && !solid) {
          // The branch goes on as it was.
        } else if (!glass) {
          if (sum.a == 0) return sum;
          float alpha = blended ? layer.alpha : 1.0;
          sum.rgb += branch.weight * alpha * layer.radiance;
          branch.weight *= 1 - alpha + alpha * layer.passed;
        } else if (spent) {
          branch.weight = vec3(0);
        } else {
          if (sum.a == 0) sum.a = 1;
          sum.rgb += branch.weight * layer.radiance;
          normals.shading = met.normal;
          float alpha = met.ratio == 1 ? 0.0 : met.roughness * met.roughness;
          Scattered scattered = scatter(branch.ray.direction, normals, met.ratio, alpha, !solid,
                                        sample_pair(dimension + 2));
          vec3 lift = normals.true_normal *
                      (0.25 * touching(branch.ray, crossing.t) + 1e-6 * instance.radius);
          branch.weight *= met.share;
          branch.width = width;
          branch.blur = max(branch.blur, 0.25 * alpha);
          fork(branch, scattered, branch.ray.origin + crossing.t * branch.ray.direction, lift,
               beyond, solid ? sqrt(met.tint) : met.tint, sample_pair(dimension + 3).x);
          last = no_crossing(0.0);
          crossings = 0;
        }
      }
      if (++crossings > kMostCrossings || crowding_record != kNothing) return vec4(kGivenUp, 1);
      ended = !(largest(branch.weight) > 1e-5);
    }
    if (!ended) continue;
    if (waiting_count == 0) return sum;
    --waiting_count;
    for (int i = 0; i < kMostWaiting; ++i) {
      if (i == waiting_count) branch = waiting_branches[i];
    }
    keep_waiting_slots();
    last = no_crossing(0.0);
    crossings = 0;
  }
}
