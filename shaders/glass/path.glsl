// Follows a branch through glass, a ray at a time. Each function that gives a bool says whether it
// goes on.
#include "shaders/glass/branch.glsl"

const int kMostCrossings = 512;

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

void approach_eye(Crossing crossing) {
  if (crossing.body != kNothing && ++path.crossings < kMostCrossings) {
    if (rank_of(crossing) != 0u) cross_into(branch.media, 0u, crossing);
    path.last = crossing;
  } else {
    if (crowding_record != kNothing) atomicMin(report.crowding_eye, crowding_record);
    path.state = branch.media != 0u ? kSeenFromInside : kBeforeGlass;
    path.last = no_crossing(path.near);
    path.crossings = 0;
  }
}

// At a surface that shows. `beyond` is the media on its other side.
bool meet_surface(Crossing crossing, Instance instance, Look look, bool solid, uint beyond) {
  bool glass = is_traced(instance.flags, look);
  Landing landing =
      landing_on(branch.ray, crossing, branch.width + path.spread * crossing.t, bits_of(branch));
  // What is opaque ends the branch however it looks, so only its landing shades it.
  Layer layer = Layer(vec3(0), 1, vec3(0), false);
  Normals normals = Normals(vec3(0), vec3(0));
  awaits_shadows = (instance.flags & (kBlended | kMasked)) == 0u;
  met.cut_away = false;
  if (!awaits_shadows) layer = shade_landing(landing, normals);

  if (met.cut_away && !solid) return true;
  if (glass ? branch.bounces >= glass_inputs.max_bounces : path.state == kBeforeGlass) return false;
  if (path.state == kBeforeGlass) path.state = kSeenFromOutside;
  float alpha = !glass && (instance.flags & kBlended) != 0u ? layer.alpha : 1.0;
  landing.weight = branch.weight * alpha;
  if (awaits_shadows) {
    leave_landing(landing);
  } else {
    path.radiance += landing.weight * layer.radiance;
  }
  if (!glass) {
    branch.weight *= 1 - alpha + alpha * layer.passed;
    return true;
  }

  normals.shading = met.normal;
  float lobe = met.ratio == 1 ? 0.0 : met.roughness * met.roughness;
  uint dimension = first_dimension(landing.bits);
  Scattered scattered =
      scatter(branch.ray.direction, normals, met.ratio, lobe, !solid, sample_pair(dimension + 2));
  vec3 lift =
      normals.true_normal * (0.25 * touching(branch.ray, crossing.t) + 1e-6 * instance.radius);
  branch.weight *= met.share;
  branch.width = landing.width;
  branch.blur = max(branch.blur, 0.25 * lobe);
  return turn(scattered, branch.ray.origin + crossing.t * branch.ray.direction, lift, beyond,
              solid ? sqrt(met.tint) : met.tint, sample_pair(dimension + 3).x);
}

// `touched` is the crossing after it, which counts if it is in the same place.
bool cross_surface(Crossing crossing, Crossing touched) {
  float margin = touching(branch.ray, crossing.t);
  if (touched.t > crossing.t + margin || repeats(crossing, touched, margin)) {
    touched.body = kNothing;
  }
  Body medium = medium_of(branch.media);
  branch.weight *= exp(-medium.absorption * (crossing.t - path.last.t));
  path.last = crossing;
  Crossing later = touched;
  settle_contact(crossing, touched);
  if (touched.body != kNothing) path.last = later;

  Instance instance = instance_at(crossing.record);
  Look look = look_at(crossing.record);
  Body body = body_at(crossing.body);
  bool glass = is_traced(instance.flags, look);
  bool solid = glass && body.rank != 0u;
  bool shows = solid || crossing.entering || shows_back_faces(kBlendPass, instance.flags, -kHuge);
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
  if (path.state == kBeforeGlass && !glass && (instance.flags & kBlended) != 0u) shows = false;

  bool goes_on = true;
  if (shows) goes_on = meet_surface(crossing, instance, look, solid, beyond);
  if (crowding_record != kNothing) atomicMin(report.crowding_path, crowding_record);
  if (++path.crossings > kMostCrossings || crowding_record != kNothing) path.state = kGivenUp;
  return goes_on && path.state != kGivenUp && largest(branch.weight) > 1e-5;
}

bool take_step() {
  bool behind = path.state == kBehindEye;
  float reach = behind ? path.near : (path.state == kBeforeGlass ? path.far : 1e29);
  find_crossings(Query(branch.ray, path.last, reach, behind, kUnseen));
  Crossing crossing = next_crossing();
#if HAS_MEDIA
  // The shading pass has the fog up to the first glass.
  if (path.state < kBehindEye && branch.media == 0u) {
    Sight sight =
        Sight(branch.ray.origin + path.last.t * branch.ray.direction, branch.ray.direction, 1.0);
    Veil crossed = media_veil(path_pixel, traced_camera, sight,
                              crossing.body == kNothing ? kEndless : crossing.t - path.last.t);
    path.radiance += branch.weight * crossed.added;
    branch.weight *= crossed.passed;
  }
#endif
  bool goes_on = behind;
  if (behind) {
    approach_eye(crossing);
  } else if (crossing.body != kNothing) {
    goes_on = cross_surface(crossing, next_crossing());
  } else {
    vec3 direction = branch.ray.direction;
    path.radiance +=
        branch.weight * (branch.mirrored ? specular_environment(direction, direction, branch.blur)
                                         : background(direction, branch.blur));
  }
  return goes_on;
}
