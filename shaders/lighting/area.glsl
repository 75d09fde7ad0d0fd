// A rectangle or a disc of even radiance. Also compiled as C++.
//
// Lambert's formula gives the integral of a cosine over a polygon exactly, which is the diffuse
// light. It gives the highlight too, with no fitted table: once the surface is stretched to an
// alpha of 1, the normals of GGX's visible facets follow a cosine about the eye (Heitz 2018), so
// the share of them that mirror the light is that integral over the outline's halfway vectors.
#pragma once
#include "shaders/lighting/records.glsl"
#include "shaders/materials/direct.glsl"

// From the surface, whose normal is Z. Across x and y is away from the surface.
struct AreaOutline {
  vec3 center;
  vec3 x;
  vec3 y;
  bool is_round;
};

// What becomes of each direction: nothing, or else the stretched normal that mirrors it to the eye.
struct AreaLobe {
  bool mirrors;
  vec3 to_eye;
  vec3 stretch;
};

SHARED AreaOutline in_frame(IN(AreaOutline) outline, IN(mat3) frame) {
  return AreaOutline(outline.center * frame, outline.x * frame, outline.y * frame,
                     outline.is_round);
}

SHARED vec3 lobe_point(IN(AreaLobe) lobe, IN(vec3) direction) {
  return lobe.mirrors ? normalize((normalize(direction) + lobe.to_eye) / lobe.stretch) : direction;
}

// The angle between unit vectors, times the normal of their plane. Half that angle over its sine is
// a rational function of its cosine, with the last hundredth added.
SHARED vec3 edge_vector(IN(vec3) a, IN(vec3) b) {
  float k = max(0.5f * length(a + b), 1e-6f);
  float m = (1.0f - k) * (1.0f - k);
  return cross(a, b - a) * (((14.0f + k) / (9.0f + 6.0f * k) + 0.0152f * m * m) / k);
}

// The halfway vectors of a straight edge lie on a curve. A long edge is cut where it passes the
// mirror direction, so that it is exact where the lobe peaks, and each part is cut in three.
SHARED vec3 arc_vector(IN(AreaLobe) lobe, IN(vec3) from, IN(vec3) to, bool is_long) {
  vec3 a = unit_or(from, vec3(0.0f, 0.0f, 1.0f));
  vec3 b = unit_or(to, vec3(0.0f, 0.0f, 1.0f));
  vec3 last = lobe_point(lobe, a);
  vec3 sum = vec3(0.0f);
  if (lobe.mirrors && is_long) {
    vec3 peak = lobe.to_eye * vec3(-1.0f, -1.0f, 1.0f);
    vec3 across = cross(a, b - a);
    float of_a = max(dot(cross(peak, b), across), 0.0f);
    float of_b = max(dot(cross(a, peak), across), 0.0f);
    vec3 cut = unit_or(a * of_a + b * of_b, a);
    for (int i = -2; i <= 2; ++i) {
      float share = i == 0 ? 0.0f : (i * i == 1 ? 0.25f : 0.6f);
      vec3 next = lobe_point(lobe, mix(cut, i < 0 ? a : b, share));
      sum += edge_vector(last, next);
      last = next;
    }
  }
  return sum + edge_vector(last, lobe_point(lobe, b));
}

// Of the part above the horizon. Its component along a normal is the share of a cosine lobe.
SHARED vec3 form_vector(IN(AreaOutline) outline, IN(AreaLobe) lobe) {
  vec2 corner = vec2(1.0f);
  vec2 turn = vec2(0.0f, 1.0f);
  if (outline.is_round) {
    // Sixteen sides with the disc's area, turned so that they cross its rim next to where the
    // mirror direction meets it. A mirror so shows a true circle.
    vec3 peak = lobe.to_eye * vec3(-1.0f, -1.0f, 1.0f);
    vec3 facing = cross(normalize(outline.x), normalize(outline.y));
    vec3 aim = peak * dot(outline.center, facing) - outline.center * dot(peak, facing);
    vec2 rim = vec2(unit_or(vec3(dot(aim, outline.x) / dot(outline.x, outline.x),
                                 dot(aim, outline.y) / dot(outline.y, outline.y), 0.0f),
                            vec3(1.0f, 0.0f, 0.0f)));
    corner = 1.00955f * rim + 0.08400f * vec2(-rim.y, rim.x);
    turn = vec2(0.92387953f, 0.38268343f);
  }
  int sides = outline.is_round ? 16 : 4;
  vec3 first = outline.center + corner.x * outline.x + corner.y * outline.y;
  vec3 a = first;
  vec3 setting = vec3(0.0f);
  vec3 rising = vec3(0.0f);
  bool clipped = false;
  vec3 sum = vec3(0.0f);
  // After the sides comes the stretch of horizon that closes them.
  for (int side = 1; side <= sides + (clipped ? 1 : 0); ++side) {
    corner = turn.x * corner + turn.y * vec2(-corner.y, corner.x);
    vec3 b = side >= sides ? first : outline.center + corner.x * outline.x + corner.y * outline.y;
    bool a_up = a.z > 0.0f;
    bool b_up = b.z > 0.0f;
    if (a_up != b_up) {
      vec3 crossing = vec3(mix(vec2(a), vec2(b), a.z / (a.z - b.z)), 0.0f);
      setting = a_up ? crossing : setting;
      rising = b_up ? crossing : rising;
      clipped = true;
    }
    bool closing = side > sides;
    if (a_up || b_up || closing) {
      sum += arc_vector(lobe, closing ? setting : (a_up ? a : rising),
                        closing ? rising : (b_up ? b : setting), closing || !outline.is_round);
    }
    a = b;
  }
  return sum / (2.0f * kPi);
}

SHARED mat3 frame_about(IN(vec3) normal, IN(vec3) tangent) {
  return mat3(tangent, cross(normal, tangent), normal);
}

// The parts of a GGX lobe's albedo that f0 and f90 multiply, for light from the outline alone.
// Fresnel and shadowing are taken at the mean facet; `gathered` is the length of the mean of the
// light's directions.
SHARED vec2 mirrored_share(IN(AreaOutline) outline, IN(mat3) frame, IN(vec3) to_eye,
                           IN(vec2) alphas, float gathered) {
  vec3 v = to_eye * frame;
  v = normalize(vec3(v.x, v.y, max(v.z, 1e-3f)));
  vec3 stretch = vec3(alphas, 1.0f);
  vec3 form = form_vector(in_frame(outline, frame), AreaLobe(true, v, stretch));
  float v_length = length(v * stretch);
  float visible = max(2.0f * dot(form, v * stretch) / (v_length + v.z), 0.0f);

  vec3 halfway = unit_or(form * stretch, vec3(0.0f, 0.0f, 1.0f));
  float cos_d = clamp(dot(v, halfway), 0.0f, 1.0f);
  vec3 l = 2.0f * cos_d * halfway - v;
  float cos_l = max(l.z, 1e-3f) * mix(1.0f, gathered, sqrt(alphas.y));
  vec2 across = vec2(unit_or(vec3(l.x, l.y, 0.0f), vec3(1.0f, 0.0f, 0.0f))) * alphas;
  float l_length = sqrt(mix(dot(across, across), 1.0f, cos_l * cos_l));
  float unshadowed = (v_length + v.z) * cos_l / (v_length * cos_l + l_length * v.z);
  float weight = fresnel_weight(cos_d);
  return visible * unshadowed * vec2(1.0f - weight, weight);
}

// For a radiance of 1. `offset` is from the surface to the light's centre.
SHARED vec3 reflect_area(IN(LightRecord) light, IN(vec3) offset, IN(Bsdf) bsdf) {
  // In a unit that keeps every product within a float.
  float unit = 1.0f / (length(offset) + light.half_size.x + light.half_size.y);
  AreaOutline outline = AreaOutline(
      offset * unit, light.right * (light.half_size.x * unit),
      cross(light.right, light.direction) * (light.half_size.y * unit), light.kind == kDiscLight);
#if ANISOTROPY
  mat3 frame = frame_about(bsdf.normal, bsdf.grain);
  vec2 alphas = vec2(bsdf.grain_alpha, bsdf.alpha);
#else
  mat3 frame = frame_about(bsdf.normal, tangent_near(vec3(0.0f), bsdf.normal));
  vec2 alphas = vec2(bsdf.alpha);
#endif
  AreaLobe matte = AreaLobe(false, vec3(0.0f, 0.0f, 1.0f), vec3(1.0f));
  vec3 form = frame * form_vector(in_frame(outline, frame), matte);

  // The broad lobes see one light, in the mean direction. So does a toon's highlight.
  Bsdf broad = bsdf;
  bool ggx = bsdf.specular_mode == kGgx || bsdf.specular_mode == kSchlickGgx;
  if (ggx) {
    broad.f0 = broad.f90 = vec3(0.0f);
    broad.specular_mode = kNoSpecular;
  }
  broad.coat = 0.0f;
  vec3 reflected = kPi * length(form) * reflect_light(broad, unit_or(form, bsdf.normal));
#if SCATTERING
  mat3 under = mat3(frame[0], -frame[1], -frame[2]);
  vec3 behind = under * form_vector(in_frame(outline, under), matte);
  reflected += kPi * length(behind) * reflect_light(broad, unit_or(behind, bsdf.normal));
#endif

  // As for a cone with that form vector.
  float gathered = 0.5f + 0.5f * sqrt(max(1.0f - length(form), 0.0f));
  vec2 share = mirrored_share(outline, frame, bsdf.to_eye, alphas, gathered);
  if (ggx) reflected += bsdf.f0 * share.x + bsdf.f90 * share.y;
#if CLEARCOAT
  if (bsdf.coat > 0.0f) {
    frame = frame_about(bsdf.coat_normal, tangent_near(vec3(0.0f), bsdf.coat_normal));
    share = mirrored_share(outline, frame, bsdf.to_eye, vec2(bsdf.coat_alpha), gathered);
    reflected += bsdf.coat * (kCoatReflectance * share.x + share.y);
  }
#endif
  return reflected;
}
