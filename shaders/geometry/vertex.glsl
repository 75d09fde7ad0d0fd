// From a mesh to eye space. Every pass and both rasterisers place vertices here.

// Precise, so that triangles that share a vertex agree on it to the last bit and leave no crack.
vec3 place_vertex(mat3 axes, vec3 origin, vec3 position) {
  precise vec3 placed =
      fma(axes[0], position.xxx, fma(axes[1], position.yyy, fma(axes[2], position.zzz, origin)));
  return placed;
}
