// The compute rasteriser's work lists. Also compiled as C++.
//
// A candidate is one instance in one view; a primitive is a triangle or a surface of a shape.
// Primitives are numbered by a prefix sum over candidates, so their numbers, which settle depth
// ties, are in the same order in every run.
#pragma once

const uint kBlockSize = 128u;
const uint kMaxPrimitives = 0x7fffffffu;

// Each kind of primitive has a list and a program of its own, which needs few registers.
const uint kSeeThroughList = 0u;  // masked or blended triangles
const uint kSolidList = 1u;
const uint kShapeList = 2u;
const uint kLists = 3u;

// Consecutive records that one view considers or, with kListed in `first`, entries of the order.
const uint kListed = 0x80000000u;
struct Segment {
  uint first_block;
  uint view_number;
  uint first;
  uint count;
};

struct Candidate {
  uint end;       // primitives of its Block, up to and including this candidate's
  uint instance;  // with the top bit set if back faces show
  uint end_face;
};

// Those of kBlockSize candidates that are visible and belong to one list.
struct Block {
  uint end;  // primitives up to and including this block's; before the scan, only its own
  uint view_number;
  uint first_place;
  uint last_place;
};

// It begins with the size of its dispatch.
struct List {
  uint groups_x;
  uint groups_y;
  uint groups_z;
  uint primitives;
  // A few primitives are each spread over 2^spread_bits threads; of many, a thread draws `rounds`.
  uint spread_bits;
  uint rounds;
  uint small_area;  // in samples; a larger primitive is queued
};

struct Counters {
  List lists[kLists];
  uint queued[2];
};

// One part of a large primitive or, in the wide queue, kWideParts of them.
struct Queued {
  uint number;  // within its list
  uint place;   // of its candidate; with the list in the top two bits
  uint part;    // and in the high half how many there are; or 0 if there was no room for them all
};

// The wide queue follows the other.
const uint kQueueSize = 1u << 21u;
const uint kWideQueueSize = 1u << 20u;
const uint kWideParts = 32u;
