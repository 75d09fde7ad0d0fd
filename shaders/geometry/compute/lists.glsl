#include "shaders/geometry/compute/records.glsl"
#include "shaders/gl/bindings.glsl"

layout(std430, binding = kCandidateStorage) restrict buffer Candidates { Candidate candidates[]; };
layout(std430, binding = kBlockStorage) restrict buffer Blocks { Block blocks[]; };
layout(std430, binding = kCounterStorage) restrict buffer CounterBuffer { Counters counters; };

layout(location = 0) uniform uint block_count;

// Dispatches are two-dimensional only because one dimension may be limited to 65,535 groups.
uint group_index() { return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x; }
