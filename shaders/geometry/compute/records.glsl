// The compute rasteriser's work lists. Also compiled as C++.
//
// A candidate is one instance in one view; a primitive is a triangle or a surface of a shape.
// Primitives are numbered by a prefix sum over candidates, so their numbers, which settle depth
// ties, are in the same order in every run.
#pragma once

const uint kBlockSize = 128u;
const uint kQueueSize = 1u << 22u;
const uint kMaxPrimitives = 0x7fffffffu;

// Consecutive records that one view considers or, with kListed in `first`, entries of the order.
const uint kListed = 0x80000000u;
struct Segment {
  uint first_block;
  uint view_number;
  uint first;
  uint count;
};

struct Candidate {
  uint end;       // primitives of the block, up to and including this candidate's
  uint instance;  // with the top bit set if back faces show
  uint end_face;
};

// kBlockSize candidates.
struct Block {
  uint end;  // primitives up to and including this block's; before the scan, only its own
  uint view_number;
};

struct Counters {
  uint groups_x;
  uint groups_y;
  uint groups_z;
  uint primitives;
  uint queued;
};
