// The solids that a branch is in. A set is a mask over slots, which the two sides of an interface
// share.
#include "shaders/glass/traversal.glsl"

// Two that touch are crossed at once.
const int kSlots = kMostMedia + 2;
shared uint bodies_in_slots[kSlots * kTraceGroup];
#define SLOT(index) bodies_in_slots[(index) * kTraceGroup + int(gl_LocalInvocationIndex)]
// The record of a solid that found no room, or kNothing.
uint crowding_record = kNothing;

const Body kAir = Body(kNothing, 0u, 0u, 0u, vec3(0), 1.0);

bool same_solid(Body a, Body b) {
  return a.volume == b.volume && a.rank >> 16 == b.rank >> 16 && a.ior == b.ior &&
         a.absorption == b.absorption;
}

// The solid that fills the space where those of the set overlap.
Body medium_of(uint set) {
  Body best = kAir;
  for (; set != 0u; set &= set - 1u) {
    Body body = body_at(SLOT(findLSB(set)));
    if (body.rank > best.rank || (body.rank == best.rank && body.volume < best.volume)) best = body;
  }
  return best;
}

// Enters or leaves a solid. True unless the path is in another part of it all the while.
bool cross_into(inout uint set, uint unchanged, Crossing crossing) {
  Body body = body_at(crossing.body);
  uint own = 0u;
  for (uint rest = set; rest != 0u; rest &= rest - 1u) {
    if (same_solid(body, body_at(SLOT(findLSB(rest))))) own |= rest & -rest;
  }
  if (!crossing.entering) {
    set ^= own & -own;
    return bitCount(own) == 1;
  }
  if (bitCount(set) >= kMostMedia) {
    crowding_record = min(crowding_record, crossing.record);
    return false;
  }
  int slot = findLSB(~(set | unchanged));
  SLOT(slot) = crossing.body;
  set |= 1u << slot;
  return own == 0u;
}
