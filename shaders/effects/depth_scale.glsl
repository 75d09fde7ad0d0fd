#include "shaders/geometry/hit.glsl"

// In perspective, equal ratios of depth look alike.
float on_depth_scale(float t) { return view.orthographic != 0 ? t : log(t); }
