// Wraps a pass over every pixel of some cameras as a compute or a fragment shader. The pass
// declares its outputs, and defines run(), which sets them with WRITE.
#include "shaders/geometry/views.glsl"

// x and y of the pixel, and its camera.
void run(ivec3 here);

layout(location = 0) uniform int first_camera;

#if COMPUTE_STAGE

#define FLOAT_OUTPUT(slot, name) layout(binding = slot) writeonly uniform image2DArray name
#define UINT_OUTPUT(slot, name) layout(binding = slot) writeonly uniform uimage2DArray name
#define WRITE(name, value) imageStore(name, here, value)

layout(local_size_x = 16, local_size_y = 8) in;

// From the first camera on. Read from a storage block, a view would take up registers.
layout(std140, binding = kViewBlock) uniform BoundViews { View bound_views[kViewsInBlock]; };

void main() {
  ivec3 here = ivec3(gl_GlobalInvocationID) + ivec3(0, 0, first_camera);
  view_index = here.z;
  view = bound_views[gl_WorkGroupID.z];
  if (all(lessThan(vec2(here.xy), view.size))) run(here);
}

#else

#define FLOAT_OUTPUT(slot, name) layout(location = slot) out vec4 name
#define UINT_OUTPUT(slot, name) layout(location = slot) out uvec4 name
#define WRITE(name, value) name = value

void main() {
  load_view();
  run(ivec3(gl_FragCoord.xy, first_camera));
}

#endif
