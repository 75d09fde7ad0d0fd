// The branch that a thread is following, and what it leaves for later dispatches.
//
// A path is a bundle of equal parts. An interface sends a whole number of them each way, rounded by
// chance, so it loses no light, and a faint reflection is a small error, not a rare large one.
#include "shaders/glass/landing.glsl"
// Which these use.
#include "shaders/glass/media.glsl"
#include "shaders/glass/scatter.glsl"

// A few branches turn ten times as often as most. After so many turns one waits for the next
// dispatch, and no longer keeps the threads beside it idle.
const int kTurnsAtOnce = 6;

// The states of a path before it has met glass: it walks up to the eye, to find the solids that
// this is in, and then on from there.
const uint kBehindEye = 4u;
const uint kBeforeGlass = 5u;

// For forks and for landings.
layout(location = 4) uniform uint room;

struct Branch {
  Ray ray;
  vec3 weight;
  uint media;
  int parts;
  int bounces;
  bool mirrored;  // it has been reflected, and so shows the environment, not the background
  bool likely;    // it has gone the brighter way at each interface
  float width;    // of a pixel, at its origin
  float blur;     // the alpha of a lobe in which to look up the environment
};

struct Path {
  uint number;
  uint state;
  vec3 radiance;  // which this thread has found
  uint next;      // in the chain
  float near;
  float far;
  float spread;  // of a pixel, in radians
  int turns;
  // Since the last turn.
  Crossing last;
  int crossings;
};

Branch branch;
Path path;

uint bits_of(Branch one) { return path_bits(path.number, one.bounces, one.mirrored, one.likely); }

// Of the chosen path.
void begin_at_eye(uint number) {
  Ray ray = ray_at(path_start());
  Ray next = ray_at(path_start() + vec2(0, 1));
  float near = view.near * length(ray.direction);
  float far = min(view.far * length(ray.direction), 1e29);
  ray.direction = normalize(ray.direction);
  bool behind = (tile_of(number) & kGlassBehindEye) != 0u;
  path = Path(number, behind ? kBehindEye : kBeforeGlass, vec3(0), kChainEnd, near, far,
              distance(ray.direction, normalize(next.direction)), 0,
              no_crossing(behind ? -1e29 : near), 0);
  branch = Branch(ray, vec3(1), 0u, glass_inputs.parts, 0, false, true,
                  distance(ray.origin, next.origin), 0.0);
}

void begin_at_fork(Fork fork) {
  path = Path(path_of(fork.bits), kSeenFromOutside, vec3(0), fork.link, 0.0, 0.0, fork.spread, 0,
              no_crossing(0.0), 0);
  int media = int(fork.counts >> 16);
  for (int i = 0; i < media; ++i) SLOT(i) = fork_media[fork.first_medium + i];
  branch = Branch(Ray(fork.origin, fork.direction), fork.weight, (1u << media) - 1u,
                  int(fork.counts & 0xffffu), bounces_of(fork.bits), was_mirrored(fork.bits),
                  is_likely(fork.bits), fork.width, fork.blur);
}

// A round that runs out of room is begun again.
void leave_landing(Landing landing) {
  landing.link = kSeenFromOutside << kStateShift | path.next;
  path.next = min(atomicAdd(counts.landings, 1u), room);
  if (path.next < room) landings[path.next] = landing;
}

void leave_fork(Branch later) {
  uint number = min(atomicAdd(counts.forks, 1u), room);
  uint media = bitCount(later.media);
  uint place = media > 0 ? atomicAdd(counts.media, media) : 0u;
  if (number < room && place + media <= kForkMedia * room) {
    forks[number] =
        Fork(later.ray.origin, later.blur, later.ray.direction, later.width, later.weight,
             path.next, bits_of(later), later.parts | media << 16, place, path.spread);
    for (uint set = later.media; set != 0u; set &= set - 1u) {
      fork_media[place++] = SLOT(findLSB(set));
    }
  }
  path.next = kToFork | number;
}

// The greater share of the parts goes on, and the rest are left as a fork. False if both are.
bool turn(Scattered scattered, vec3 position, vec3 lift, uint beyond, vec3 tint, float random) {
  float share = scattered.reflectance;
  int parts = min(int(branch.parts * share + random), branch.parts);
  // The first reflection is the one that the eye would find noise in.
  bool exact = branch.bounces == 0 && branch.parts > 1 && share > 0 && share < 1;
  if (exact) parts = clamp(parts, 1, branch.parts - 1);
  if (!exact) share = float(parts) / branch.parts;

  ++branch.bounces;
  Branch other = branch;
  other.ray = Ray(position + lift, scattered.reflected);
  other.weight *= share;
  other.parts = parts;
  other.mirrored = true;
  other.likely = branch.likely && scattered.reflectance > 0.5;
  branch.likely = branch.likely && !other.likely;
  branch.ray = Ray(position - lift, scattered.passed);
  branch.weight *= (1 - share) * tint;
  branch.parts -= parts;
  branch.media = beyond;
  if (other.parts > branch.parts) {
    Branch lesser = branch;
    branch = other;
    other = lesser;
  }
  path.last = no_crossing(0.0);
  path.crossings = 0;
  if (other.parts > 0) leave_fork(other);
  if (++path.turns == kTurnsAtOnce) leave_fork(branch);
  return path.turns < kTurnsAtOnce;
}
