// The two directions in which light leaves an interface.
#include "shaders/glass/crossings.glsl"

struct Scattered {
  vec3 reflected;
  vec3 passed;
  float reflectance;
};

// One of the microfacets that a ray sees (Dupuy and Benyoub 2023).
vec3 seen_facet(vec3 direction, vec3 normal, float alpha, vec2 random) {
  vec3 tangent = tangent_near(vec3(0), normal);
  mat3 frame = mat3(tangent, cross(normal, tangent), normal);
  vec3 stretch = vec3(alpha, alpha, 1);
  vec3 to_eye = normalize(-direction * frame * stretch);
  float z = (1 - random.y) * (1 + to_eye.z) - to_eye.z;
  float angle = 2 * kPi * random.x;
  vec3 on_cap = vec3(sqrt(max(1 - z * z, 0.0)) * vec2(cos(angle), sin(angle)), z);
  return unit_or(frame * ((on_cap + to_eye) * stretch), normal);
}

// Light that a facet or a smoothed normal sends to the wrong side of the surface comes back out, so
// none is lost.
vec3 kept_above(vec3 direction, vec3 normal) {
  float height = dot(direction, normal);
  return normalize(direction + normal * (max(abs(height), 1e-3) - height));
}

// A thin sheet's two faces undo each other's bending, but for what their roughness leaves.
Scattered scatter(vec3 direction, Normals normals, float ratio, float alpha, bool thin,
                  vec2 random) {
  vec3 normal = normals.shading;
  normal = normalize(normal - direction * max(dot(normal, direction) + 1e-3, 0.0));
  vec3 facet = alpha > 0 ? seen_facet(direction, normal, alpha, random) : normal;
  float reflectance = reflected_share(clamp(-dot(direction, facet), 0.0, 1.0), ratio);
  vec3 passed = ratio == 1 || thin ? direction : refract(direction, facet, ratio);
  if (passed == vec3(0)) reflectance = 1;
  if (thin && alpha > 0) {
    vec3 other = seen_facet(direction, normal, frost(alpha, 1 / ratio), random);
    passed = reflect(reflect(direction, other), normal);
  }
  return Scattered(kept_above(reflect(direction, facet), normals.true_normal),
                   kept_above(passed, -normals.true_normal), reflectance);
}
