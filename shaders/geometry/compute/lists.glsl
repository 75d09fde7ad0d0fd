//! option MULTISAMPLED 1
#include "shaders/geometry/compute/records.glsl"
#include "shaders/gl/bindings.glsl"

layout(std430, binding = kCandidateStorage) restrict buffer Candidates { Candidate candidates[]; };
layout(std430, binding = kBlockStorage) restrict buffer Blocks { Block blocks[]; };
layout(std430, binding = kCounterStorage) restrict buffer CounterBuffer { Counters counters; };

layout(location = 0) uniform uint block_count;  // of each list; they lie one after another

// The lists are those of each camera's first view, and serve its other samples too, whose views are
// `view_stride` apart.
#if MULTISAMPLED
layout(location = 4) uniform uint sample_count;
layout(location = 5) uniform uint view_stride;
#else
const uint sample_count = 1;
const uint view_stride = 0;
#endif

// Dispatches are two-dimensional only because one dimension may be limited to 65,535 groups.
uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
